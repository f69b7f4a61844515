from calendar import monthrange
from datetime import date


def _month_number(day: date) -> int:
    return day.year * 12 + day.month - 1


def renewals(started: date, every: int, first: date, last: date) -> list[date]:
    dates = []
    for number in range(_month_number(started) + every, _month_number(last) + 1, every):
        year, index = divmod(number, 12)
        month = index + 1
        day = date(year, month, min(started.day, monthrange(year, month)[1]))
        if first <= day <= last:
            dates.append(day)
    return dates
