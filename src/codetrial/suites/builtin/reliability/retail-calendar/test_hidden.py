from datetime import date, timedelta

import pytest
from solution import retail_period


@pytest.mark.parametrize(
    ("period", "first"),
    [
        (2, date(2023, 1, 29)),
        (3, date(2023, 2, 26)),
        (4, date(2023, 4, 2)),
        (5, date(2023, 4, 30)),
        (6, date(2023, 5, 28)),
        (7, date(2023, 7, 2)),
        (8, date(2023, 7, 30)),
        (9, date(2023, 8, 27)),
        (10, date(2023, 10, 1)),
        (11, date(2023, 10, 29)),
        (12, date(2023, 11, 26)),
    ],
)
def test_period_boundaries(period, first):
    assert retail_period(first, 12) == (2023, period, 1)
    last_week = 5 if period in (4, 7, 10) else 4
    assert retail_period(first - timedelta(days=1), 12) == (2023, period - 1, last_week)


def test_year_ends_three_days_early():
    assert retail_period(date(2024, 12, 28), 12) == (2024, 12, 5)
    assert retail_period(date(2024, 12, 29), 12) == (2025, 1, 1)


def test_year_ends_three_days_late():
    assert retail_period(date(2025, 12, 28), 12) == (2025, 12, 6)
    assert retail_period(date(2026, 1, 3), 12) == (2025, 12, 6)
    assert retail_period(date(2026, 1, 4), 12) == (2026, 1, 1)


def test_january_year_end():
    assert retail_period(date(2024, 2, 3), 1) == (2024, 12, 6)
    assert retail_period(date(2024, 2, 4), 1) == (2025, 1, 1)


def test_leap_february_year_end():
    assert retail_period(date(2012, 3, 3), 2) == (2012, 12, 6)
    assert retail_period(date(2012, 3, 4), 2) == (2013, 1, 1)
