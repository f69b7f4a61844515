# Misses that the first days of January can belong to the previous fiscal year.
from calendar import SATURDAY, monthrange
from datetime import date, timedelta


def _year_end(year: int, month: int) -> date:
    last = date(year, month, monthrange(year, month)[1])
    return last + timedelta(days=(SATURDAY - last.weekday() + 3) % 7 - 3)


def retail_period(day: date, end_month: int) -> tuple[int, int, int]:
    year = day.year
    while day > _year_end(year, end_month):
        year += 1
    week = ((day - _year_end(year - 1, end_month)).days - 1) // 7
    period = 1
    for length in (4, 4, 5, 4, 4, 5, 4, 4, 5, 4, 4):
        if week < length:
            break
        week -= length
        period += 1
    return year, period, week + 1
