from solution import compact


def test_compacts():
    changes = [
        {"op": "insert", "key": "a", "fields": {"x": 1}},
        {"op": "update", "key": "a", "fields": {"y": 2}},
        {"op": "delete", "key": "b"},
    ]
    assert compact(changes) == [
        {"op": "delete", "key": "b"},
        {"op": "insert", "key": "a", "fields": {"x": 1, "y": 2}},
    ]
