from solution import can_book


def test_fits():
    assert can_book(5, 0, 5)
    assert can_book(30, 29, 1)
    assert can_book(30, 10, 19)


def test_does_not_fit():
    assert not can_book(10, 8, 3)
    assert not can_book(5, 0, 6)
