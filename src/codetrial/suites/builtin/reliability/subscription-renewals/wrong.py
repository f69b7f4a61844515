# Steps from the previous renewal, so the day drifts after a short month.
from calendar import monthrange
from datetime import date


def renewals(started, every, first, last):
    dates = []
    day = started
    while True:
        year, index = divmod(day.year * 12 + day.month - 1 + every, 12)
        day = date(year, index + 1, min(day.day, monthrange(year, index + 1)[1]))
        if day > last:
            return dates
        if day >= first:
            dates.append(day)
