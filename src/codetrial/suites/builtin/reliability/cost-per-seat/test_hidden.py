from solution import cost_per_seat


def test_no_seats():
    assert cost_per_seat(100.0, 0) == 0.0
    assert cost_per_seat(0.0, 0) == 0.0


def test_one_seat():
    assert cost_per_seat(19.5, 1) == 19.5


def test_nothing_to_pay():
    assert cost_per_seat(0.0, 3) == 0.0


def test_not_rounded():
    assert cost_per_seat(1.0, 8) == 0.125
