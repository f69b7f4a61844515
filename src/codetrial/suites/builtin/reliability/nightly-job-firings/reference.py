from calendar import monthrange
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo


def _instant(wall: datetime, zone: ZoneInfo) -> datetime:
    """Return the first instant at which the zone's clocks show wall or later."""
    instant = min(wall.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1))
    while instant.astimezone(zone).replace(tzinfo=None) < wall:
        instant += timedelta(minutes=1)
    return instant


def firings(
    times: list[time], days: list[int], zone: str, after: datetime, until: datetime
) -> list[datetime]:
    local = ZoneInfo(zone)
    runs: set[datetime] = set()
    day = after.astimezone(local).date()
    while day <= until.astimezone(local).date():
        from_end = day.day - monthrange(day.year, day.month)[1] - 1
        if day.day in days or from_end in days:
            runs.update(_instant(datetime.combine(day, at), local) for at in times)
        day += timedelta(days=1)
    return sorted(run for run in runs if after < run <= until)
