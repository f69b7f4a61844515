from solution import compact


def test_whole_blocks():
    assert compact([(200, 399, "a")], 3) == {"2": "a", "3": "a"}


def test_exception_inside_a_block():
    assert compact([(0, 999, "a"), (420, 429, "b")], 3) == {"": "a", "42": "b"}
