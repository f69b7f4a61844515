from itertools import count as counter


class Full(Exception):
    pass


class Desks:
    def __init__(self, count: int) -> None:
        self._count = count
        self._ids = counter()
        self._bookings: dict[int, tuple[int, int]] = {}

    def _check(self, start: int, end: int, moving: int | None = None) -> None:
        if start >= end:
            raise ValueError("a booking must end after it starts")
        others = [times for key, times in self._bookings.items() if key != moving]
        moments = [max(start, a) for a, _ in others if a < end]
        held = max((sum(a <= moment < b for a, b in others) for moment in moments), default=0)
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
        self._check(start, end, booking)
        self._bookings[booking] = (start, end)

    def times(self, booking: int) -> tuple[int, int]:
        return self._bookings[booking]
