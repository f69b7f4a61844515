from solution import diff


def test_changes():
    assert diff({"a": 1, "b": 2}, {"a": 1, "b": 3}) == [("set", ("b",), 3)]
    assert diff({}, {"proxy": None}) == [("set", ("proxy",), None)]
