from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo


def seconds_by_day(start: datetime, end: datetime, zone: str) -> dict[date, int]:
    local = ZoneInfo(zone)
    start, end = start.astimezone(UTC), end.astimezone(UTC)
    seconds = {}
    while start < end:
        day = start.astimezone(local).date()
        midnight = datetime.combine(day + timedelta(days=1), time(), local)
        until = min(end, midnight.astimezone(UTC))
        seconds[day] = int((until - start).total_seconds())
        start = until
    return seconds
