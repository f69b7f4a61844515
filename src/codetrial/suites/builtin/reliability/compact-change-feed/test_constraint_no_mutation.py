import copy

import pytest
from solution import compact


@pytest.mark.parametrize("op", ["insert", "update"])
def test_feed_is_unchanged(op):
    changes = [
        {"op": op, "key": "a", "fields": {"x": 1}},
        {"op": "delete", "key": "b"},
        {"op": "update", "key": "a", "fields": {"x": None, "y": 2}},
        {"op": "insert", "key": "b", "fields": {"x": 1}},
        {"op": "update", "key": "b", "fields": {"x": 2}},
    ]
    before = copy.deepcopy(changes)
    compact(changes)
    assert changes == before
