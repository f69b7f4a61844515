from datetime import date

from solution import renewals


def test_short_month_does_not_move_later_renewals():
    assert renewals(date(2023, 12, 31), 1, date.min, date(2024, 4, 30)) == [
        date(2024, 1, 31),
        date(2024, 2, 29),
        date(2024, 3, 31),
        date(2024, 4, 30),
    ]


def test_start_on_a_months_last_day():
    assert renewals(date(2023, 2, 28), 1, date.min, date(2023, 3, 31)) == [date(2023, 3, 28)]


def test_leap_day():
    assert renewals(date(2096, 2, 29), 48, date.min, date(2105, 1, 1)) == [
        date(2100, 2, 28),
        date(2104, 2, 29),
    ]


def test_window_boundaries():
    started, renewal = date(2024, 1, 10), date(2024, 12, 10)
    assert renewals(started, 1, renewal, renewal) == [renewal]
    assert renewals(started, 1, date(2024, 11, 11), date(2024, 12, 9)) == []


def test_start_is_not_a_renewal():
    assert renewals(date(2024, 1, 10), 1, date(2023, 1, 1), date(2024, 1, 10)) == []


def test_reversed_window():
    assert renewals(date(2024, 1, 10), 1, date(2024, 9, 1), date(2024, 3, 1)) == []


def test_ends_of_the_calendar():
    assert renewals(date.min, 1, date.min, date(1, 2, 1)) == [date(1, 2, 1)]
    assert renewals(date(9999, 10, 31), 1, date.min, date.max) == [date(9999, 11, 30), date.max]
    assert renewals(date.max, 1, date.min, date.max) == []
    assert renewals(date(2024, 1, 1), 100_000, date.min, date.max) == []
