# Subtracts local datetimes, which gives wall-clock time and ignores clock changes.
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo


def seconds_by_day(start: datetime, end: datetime, zone: str) -> dict[date, int]:
    local = ZoneInfo(zone)
    start, end = start.astimezone(local), end.astimezone(local)
    seconds = {}
    while start < end:
        day = start.astimezone(local).date()
        midnight = datetime.combine(day + timedelta(days=1), time(), local)
        until = min(end, midnight.astimezone(local))
        seconds[day] = int((until - start).total_seconds())
        start = until
    return seconds
