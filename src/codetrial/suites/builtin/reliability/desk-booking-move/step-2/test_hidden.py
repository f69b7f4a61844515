import pytest
from solution import Desks, Full


def test_only_simultaneous_bookings_count():
    desks = Desks(2)
    for times in [(60, 120), (0, 60), (130, 140)]:
        desks.book(*times)
    booking = desks.book(0, 200)
    desks.move(booking, 10, 135)
    desks.book(120, 130)
    assert desks.times(booking) == (10, 135)


def test_a_peak_in_the_middle():
    desks = Desks(2)
    desks.book(0, 51)
    desks.book(50, 100)
    with pytest.raises(Full):
        desks.book(10, 90)
    desks.book(0, 50)
    desks.book(51, 100)
