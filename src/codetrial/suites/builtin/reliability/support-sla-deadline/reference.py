from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

_DAY = timedelta(days=1)


def _shifts(
    day: date, zone: ZoneInfo, shifts: list[tuple[time, time]]
) -> Iterator[tuple[datetime, datetime]]:
    for start, end in sorted(shifts):
        last_day = day if end > start else day + _DAY
        yield (
            datetime.combine(day, start, zone).astimezone(UTC),
            datetime.combine(last_day, end, zone).astimezone(UTC),
        )


def _unpaused(
    start: datetime, end: datetime, pauses: list[tuple[datetime, datetime]]
) -> Iterator[tuple[datetime, datetime]]:
    for pause, resume in pauses:
        yield start, min(end, pause)
        start = max(start, resume)
    yield start, end


def sla_deadline(
    opened: datetime,
    budget: timedelta,
    zone: str,
    hours: dict[int, list[tuple[time, time]]],
    holidays: Collection[date] = (),
    pauses: Sequence[tuple[datetime, datetime]] = (),
) -> datetime:
    if not any(hours.values()):
        raise ValueError("the desk is never staffed")
    local = ZoneInfo(zone)
    breaks = sorted((start.astimezone(UTC), end.astimezone(UTC)) for start, end in pauses)
    cursor = opened.astimezone(UTC)
    day = opened.astimezone(local).date() - _DAY
    while True:
        shifts = [] if day in holidays else hours.get(day.weekday(), [])
        for start, end in _shifts(day, local, shifts):
            for left, right in _unpaused(max(start, cursor), end, breaks):
                if right - left >= budget:
                    return left + budget
                budget -= max(right - left, timedelta())
            cursor = max(cursor, end)
        day += _DAY
