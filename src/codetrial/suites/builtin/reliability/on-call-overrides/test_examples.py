from solution import on_call


def test_one_override():
    assert on_call(["a", "b"], 10, [(12, 15, "c")], 0, 20) == [
        (0, 10, "a"),
        (10, 12, "b"),
        (12, 15, "c"),
        (15, 20, "b"),
    ]
