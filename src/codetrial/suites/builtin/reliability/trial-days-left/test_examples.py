from solution import days_left


def test_part_way():
    assert days_left(30, 12) == 18
