# Steps back a single day at the end of a month, which may not be a business day either.
from calendar import monthrange
from collections.abc import Collection
from datetime import date, timedelta


def _month_end(day: date) -> date:
    return day.replace(day=monthrange(day.year, day.month)[1])


def _next_month_end(day: date) -> date:
    return _month_end(_month_end(day) + timedelta(days=1))


def _roll(day: date, step: timedelta, holidays: Collection[date]) -> date:
    while day.weekday() >= 5 or day in holidays:
        day += step
    return day


def due_date(issued: date, terms: str, holidays: Collection[date] = ()) -> date:
    kind, number = terms.split()
    days = int(number)
    billing_end = _next_month_end(issued) if issued.day > 25 else _month_end(issued)
    if kind == "PROX":
        end = _next_month_end(billing_end)
        due = end.replace(day=min(days, end.day))
    else:
        due = (issued if kind == "NET" else billing_end) + timedelta(days=days)
    later = _roll(due, timedelta(days=1), holidays)
    return later if later.month == due.month else due - timedelta(days=1)
