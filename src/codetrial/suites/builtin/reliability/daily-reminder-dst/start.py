from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo


def next_reminders(after: datetime, at: time, zone: str, count: int) -> list[datetime]:
    first = datetime.combine(after.date(), at, ZoneInfo(zone)).astimezone(UTC)
    if first <= after:
        first += timedelta(days=1)
    return [first + timedelta(days=day) for day in range(count)]
