from solution import to_infix


def test_brackets_only_where_needed():
    assert to_infix(["a", "b", "+", "c", "*"]) == ["(", "a", "+", "b", ")", "*", "c"]
    assert to_infix(["a", "b", "c", "*", "+", "not"]) == ["not", "a", "+", "b", "*", "c"]
