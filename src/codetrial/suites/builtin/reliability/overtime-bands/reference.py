from collections import Counter
from datetime import date, datetime, time, timedelta

_MINUTE = timedelta(minutes=1)


def _week(days: list[int]) -> tuple[int, int, int]:
    regular = double = top_up = 0
    for weekday, worked in enumerate(days):
        if weekday == 6 and all(days):
            double += max(worked - 480, 0)
        else:
            regular += min(worked, 480)
            double += max(worked - 720, 0)
        if worked:
            top_up += max(120 - worked, 0)
    regular = min(regular, 2400)
    return regular + top_up, sum(days) - regular - double, double


def pay_bands(
    shifts: list[tuple[datetime, datetime]], day_start: time
) -> dict[date, tuple[int, int, int]]:
    offset = timedelta(hours=day_start.hour, minutes=day_start.minute)
    minutes = {
        start + n * _MINUTE for start, end in shifts for n in range((end - start) // _MINUTE)
    }
    worked = Counter((minute - offset).date() for minute in minutes)
    mondays = {day - timedelta(days=day.weekday()) for day in worked}
    return {
        monday: _week([worked[monday + timedelta(days=n)] for n in range(7)])
        for monday in sorted(mondays)
    }
