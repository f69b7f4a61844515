from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from solution import sla_deadline

HOUR = timedelta(hours=1)
OFFICE = {day: [(time(9), time(17))] for day in range(5)}
NIGHTS = {day: [(time(22), time(6))] for day in range(7)}


def at(day, hour, month=1):
    """An instant in 2024, whose 1 January is a Monday."""
    return datetime(2024, month, day, hour, tzinfo=UTC)


def test_runs_out_exactly_at_closing():
    assert sla_deadline(at(1, 5), 8 * HOUR, "UTC", OFFICE) == at(1, 17)
    extra = timedelta(seconds=1)
    assert sla_deadline(at(1, 5), 8 * HOUR + extra, "UTC", OFFICE) == at(2, 9) + extra


def test_opened_after_closing_before_a_holiday():
    assert sla_deadline(at(1, 20), HOUR, "UTC", OFFICE, [date(2024, 1, 2)]) == at(3, 10)


def test_opened_during_the_previous_days_shift():
    assert sla_deadline(at(2, 3), 2 * HOUR, "UTC", NIGHTS) == at(2, 5)
    assert sla_deadline(at(2, 9), HOUR, "America/Los_Angeles", NIGHTS) == at(2, 10)


def test_holiday_cancels_the_shift_that_starts_on_it():
    assert sla_deadline(at(2, 3), 4 * HOUR, "UTC", NIGHTS, {date(2024, 1, 2)}) == at(3, 23)


def test_equal_times_mean_a_whole_day():
    assert sla_deadline(at(1, 0), 25 * HOUR, "UTC", {0: [(time(8), time(8))]}) == at(8, 9)


def test_overlapping_shifts():
    hours = {0: [(time(12), time(18)), (time(9), time(14)), (time(10), time(11))]}
    assert sla_deadline(at(1, 0), 10 * HOUR, "UTC", hours) == at(8, 10)
    hours = {0: [(time(22), time(6))], 1: [(time(4), time(8))]}
    assert sla_deadline(at(1, 0), 10 * HOUR, "UTC", hours) == at(2, 8)


def test_short_night():
    assert sla_deadline(at(30, 12, 3), 8 * HOUR, "Europe/Berlin", NIGHTS) == at(31, 21, 3)


def test_long_night():
    assert sla_deadline(at(26, 12, 10), 9 * HOUR, "Europe/Berlin", NIGHTS) == at(27, 5, 10)


def test_overlapping_pauses():
    pauses = [(at(1, 12), at(1, 15)), (at(1, 10), at(1, 14)), (at(1, 11), at(1, 12))]
    assert sla_deadline(at(1, 9), 2 * HOUR, "UTC", OFFICE, (), pauses) == at(1, 16)


def test_runs_out_as_a_pause_begins():
    assert sla_deadline(at(1, 9), HOUR, "UTC", OFFICE, pauses=[(at(1, 10), at(3, 10))]) == at(1, 10)


def test_pauses_outside_the_running_time():
    pauses = [(at(1, 9), at(1, 12)), (at(1, 16), at(3, 10)), (at(9, 9), at(9, 12))]
    assert sla_deadline(at(1, 11), 12 * HOUR, "UTC", OFFICE, pauses=pauses) == at(4, 10)


def test_other_zones_in_and_utc_out():
    tokyo = ZoneInfo("Asia/Tokyo")
    pauses = [(at(1, 11).astimezone(tokyo), at(1, 12).astimezone(tokyo))]
    deadline = sla_deadline(
        at(1, 10).astimezone(tokyo), 2 * HOUR, "Europe/Berlin", OFFICE, (), pauses
    )
    assert deadline == at(1, 13)
    assert deadline.utcoffset() == timedelta()


def test_never_staffed():
    with pytest.raises(ValueError):
        sla_deadline(at(1, 0), HOUR, "UTC", {})
    with pytest.raises(ValueError):
        sla_deadline(at(1, 0), HOUR, "UTC", {0: []})


def test_pause_across_the_repeated_hour():
    berlin = ZoneInfo("Europe/Berlin")
    pause = (
        datetime(2024, 10, 27, 2, 30, tzinfo=berlin),
        datetime(2024, 10, 27, 2, 30, tzinfo=berlin, fold=1),
    )
    opened = datetime(2024, 10, 27, 1, tzinfo=berlin)
    assert sla_deadline(opened, 3 * HOUR, "Europe/Berlin", NIGHTS, (), [pause]) == at(27, 3, 10)
