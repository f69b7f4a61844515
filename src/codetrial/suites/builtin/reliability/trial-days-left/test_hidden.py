from solution import days_left


def test_not_started():
    assert days_left(14, 0) == 14


def test_around_the_end():
    assert days_left(14, 13) == 1
    assert days_left(14, 14) == 0
    assert days_left(14, 15) == 0


def test_long_over():
    assert days_left(7, 400) == 0


def test_no_trial():
    assert days_left(0, 0) == 0
