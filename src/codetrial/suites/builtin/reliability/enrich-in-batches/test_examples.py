from solution import enrich


def test_adds_names():
    records = [{"user": 1}, {"user": 2}, {"path": "/"}]
    assert list(enrich(records, lambda ids: {1: "admin"} if 1 in ids else {}, 10, 10)) == [
        {"user": 1, "name": "admin"},
        {"user": 2, "name": None},
        {"path": "/", "name": None},
    ]
