from datetime import date, datetime, time, timedelta

import pytest
from solution import pay_bands

MONDAY = date(2024, 1, 1)


def shift(day, hour, minutes):
    start = datetime(2024, 1, day, hour)
    return start, start + timedelta(minutes=minutes)


def week(*minutes):
    return [shift(day, 6, length) for day, length in enumerate(minutes, 1)]


@pytest.mark.parametrize(
    ("minutes", "bands"),
    [
        (1, (120, 0, 0)),
        (120, (120, 0, 0)),
        (121, (121, 0, 0)),
        (480, (480, 0, 0)),
        (481, (480, 1, 0)),
        (720, (480, 240, 0)),
        (721, (480, 240, 1)),
    ],
)
def test_one_day(minutes, bands):
    assert pay_bands(week(minutes), time(0)) == {MONDAY: bands}


def test_no_work():
    assert pay_bands([], time(0)) == {}
    assert pay_bands([shift(1, 9, 0)], time(0)) == {}


def test_overlaps_count_once():
    assert pay_bands([shift(1, 12, 360), shift(1, 9, 300), shift(1, 10, 30)], time(0)) == {
        MONDAY: (480, 60, 0)
    }


def test_weekly_limit():
    assert pay_bands(week(480, 480, 480, 480, 360, 121), time(0)) == {MONDAY: (2400, 1, 0)}


def test_daily_overtime_is_outside_the_weekly_limit():
    assert pay_bands(week(600, 600, 600, 600, 480), time(0)) == {MONDAY: (2400, 480, 0)}


def test_sixth_day_keeps_its_daily_bands():
    assert pay_bands(week(480, 480, 480, 480, 480, 780), time(0)) == {MONDAY: (2400, 720, 60)}


def test_seventh_day():
    assert pay_bands(week(120, 120, 120, 120, 120, 120, 481), time(0)) == {MONDAY: (720, 480, 1)}
    assert pay_bands(week(120, 120, 0, 120, 120, 120, 481), time(0)) == {MONDAY: (1080, 1, 0)}


def test_top_up_is_always_regular():
    assert pay_bands(week(480, 480, 480, 480, 480, 30, 20), time(0)) == {MONDAY: (2590, 50, 0)}
    assert pay_bands(week(30, 480, 480, 480, 480, 480), time(0)) == {MONDAY: (2490, 30, 0)}


def test_split_at_the_start_of_the_workday():
    assert pay_bands([shift(1, 18, 720)], time(0)) == {MONDAY: (720, 0, 0)}
    assert pay_bands([shift(1, 18, 720)], time(6)) == {MONDAY: (480, 240, 0)}


def test_split_between_weeks():
    assert pay_bands([shift(8, 0, 480)], time(4, 30)) == {
        MONDAY: (270, 0, 0),
        date(2024, 1, 8): (210, 0, 0),
    }


def test_shift_over_several_days():
    assert pay_bands([shift(1, 0, 2940)], time(0)) == {MONDAY: (1080, 480, 1440)}
