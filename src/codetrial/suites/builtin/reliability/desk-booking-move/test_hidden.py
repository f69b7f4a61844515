import pytest
from solution import Desks, Full


def test_move_frees_the_old_time_and_holds_the_new():
    desks = Desks(1)
    booking = desks.book(10, 20)
    desks.move(booking, 10, 20)
    desks.move(booking, 15, 25)
    for times in [(14, 16), (24, 26), (16, 17), (0, 99)]:
        with pytest.raises(Full):
            desks.book(*times)
    assert len({booking, desks.book(10, 15), desks.book(25, 26)}) == 3


@pytest.mark.parametrize(
    ("start", "end", "error"), [(15, 31, Full), (5, 5, ValueError), (6, 5, ValueError)]
)
def test_refusal_changes_nothing(start, end, error):
    desks = Desks(1)
    booking = desks.book(10, 20)
    desks.book(30, 40)
    with pytest.raises(error):
        desks.move(booking, start, end)
    with pytest.raises(error):
        desks.book(start, end)
    assert desks.times(booking) == (10, 20)


def test_a_booking_with_the_same_times_still_counts():
    desks = Desks(2)
    booking = desks.book(0, 10)
    desks.book(0, 20)
    desks.move(booking, 0, 20)
    other = desks.book(20, 30)
    with pytest.raises(Full):
        desks.move(other, 0, 20)


def test_unknown_id():
    with pytest.raises(KeyError):
        Desks(1).move(77, 0, 1)
    with pytest.raises(KeyError):
        Desks(1).times(77)
