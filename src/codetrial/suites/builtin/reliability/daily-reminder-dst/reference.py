from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo


def _firing(day: date, at: time, zone: ZoneInfo) -> datetime:
    return datetime.combine(day, at, zone).astimezone(UTC)


def next_reminders(after: datetime, at: time, zone: str, count: int) -> list[datetime]:
    local = ZoneInfo(zone)
    day = after.astimezone(local).date()
    firings: list[datetime] = []
    while len(firings) < count:
        moment = _firing(day, at, local)
        if moment > after:
            firings.append(moment)
        day += timedelta(days=1)
    return firings
