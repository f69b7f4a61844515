import pytest
from solution import enrich

NAMES = {0: "root", 1: "", "b": "bot"}


def fetch(ids):
    return {user: NAMES[user] for user in ids if user in NAMES}


def test_no_records():
    assert list(enrich([], fetch, 1, 1)) == []


@pytest.mark.parametrize(("batch_size", "max_waiting"), [(1, 1), (2, 9), (9, 2), (3, 4), (9, 9)])
def test_names_in_order(batch_size, max_waiting):
    records = [
        {"user": 0, "n": 1},
        {"user": None},
        {"user": 7, "name": "old"},
        {"user": 0},
        {"name": "old"},
        {"user": 1},
        {"user": 7},
        {"user": "b"},
    ]
    assert list(enrich(iter(records), fetch, batch_size, max_waiting)) == [
        {"user": 0, "n": 1, "name": "root"},
        {"user": None, "name": None},
        {"user": 7, "name": None},
        {"user": 0, "name": "root"},
        {"name": None},
        {"user": 1, "name": ""},
        {"user": 7, "name": None},
        {"user": "b", "name": "bot"},
    ]
