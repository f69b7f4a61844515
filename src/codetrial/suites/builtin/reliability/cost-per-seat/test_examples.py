from solution import cost_per_seat


def test_four_seats():
    assert cost_per_seat(100.0, 4) == 25.0
