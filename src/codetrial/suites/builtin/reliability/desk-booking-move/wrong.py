# Deletes the booking before the check, so a refused move loses it.
from itertools import count as counter


class Full(Exception):
    pass


class Desks:
    def __init__(self, count: int) -> None:
        self._count = count
        self._ids = counter()
        self._bookings: dict[int, tuple[int, int]] = {}

    def _check(self, start: int, end: int) -> None:
        if start >= end:
            raise ValueError("a booking must end after it starts")
        others = self._bookings.values()
        held = sum(a < end and start < b for a, b in others)
        if held >= self._count:
            raise Full(f"{held} held, {self._count} in the pool")

    def book(self, start: int, end: int) -> int:
        self._check(start, end)
        booking = next(self._ids)
        self._bookings[booking] = (start, end)
        return booking

    def move(self, booking: int, start: int, end: int) -> None:
        if booking not in self._bookings:
            raise KeyError(booking)
        del self._bookings[booking]
        self._check(start, end)
        self._bookings[booking] = (start, end)

    def times(self, booking: int) -> tuple[int, int]:
        return self._bookings[booking]
