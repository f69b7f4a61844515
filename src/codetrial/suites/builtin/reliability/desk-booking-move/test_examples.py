from solution import Desks


def test_shift():
    desks = Desks(1)
    booking = desks.book(60, 120)
    desks.move(booking, 70, 130)
    assert desks.times(booking) == (70, 130)
