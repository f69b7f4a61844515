from solution import pick_tile


def test_tiles():
    assert pick_tile(25, 5, 10) == (2, 0, 0)
    assert pick_tile(26, 15, 10) == (2, 1, 2)
