from solution import can_book


def test_last_seats():
    assert can_book(10, 8, 2)


def test_full():
    assert not can_book(10, 10, 1)
