# Starts from the date that `after` has in its own zone, which can be a day ahead of the local one.
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo


def _firing(day: date, at: time, zone: ZoneInfo) -> datetime:
    wall = datetime.combine(day, at)
    while (moment := wall.replace(tzinfo=zone).astimezone(UTC)).astimezone(
        zone
    ).time() != wall.time():
        wall += timedelta(minutes=1)
    return moment


def next_reminders(after: datetime, at: time, zone: str, count: int) -> list[datetime]:
    local = ZoneInfo(zone)
    day = after.date()
    firings: list[datetime] = []
    while len(firings) < count:
        moment = _firing(day, at, local)
        if moment > after:
            firings.append(moment)
        day += timedelta(days=1)
    return firings
