from solution import allocate


def test_weights():
    queues = [{"name": "a", "demand": 9, "weight": 2}, {"name": "b", "demand": 9}]
    assert allocate(queues, 6) == {"a": 4, "b": 2}


def test_guarantee_and_cap():
    team = {"name": "team", "cap": 3, "children": [{"name": "x", "demand": 9}]}
    assert allocate([team, {"name": "b", "demand": 9, "guarantee": 5}], 7) == {
        "team": 2,
        "x": 2,
        "b": 5,
    }
