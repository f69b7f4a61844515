from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from solution import firings


def utc(*fields):
    return datetime(*fields, tzinfo=UTC)


def in_month(year, month, times, days, zone):
    return firings(times, days, zone, utc(year, month, 1), utc(year, month + 1, 1))


def test_nothing_scheduled():
    assert in_month(2024, 1, [], [5], "UTC") == []
    assert in_month(2024, 1, [time(5)], [], "UTC") == []
    assert firings([time(5)], [5], "UTC", utc(2024, 3, 1), utc(2024, 1, 1)) == []


def test_missing_days():
    assert in_month(2023, 2, [time(5)], [29, 31, -29], "UTC") == []
    assert in_month(2024, 2, [time(5)], [29, 30, -29, -30], "UTC") == [
        utc(2024, 2, 1, 5),
        utc(2024, 2, 29, 5),
    ]


def test_repeats_and_order():
    assert in_month(2024, 4, [time(9), time(3), time(9)], [30, -1, 30], "UTC") == [
        utc(2024, 4, 30, 3),
        utc(2024, 4, 30, 9),
    ]


def test_window_boundaries():
    assert firings(
        [time(1), time(2), time(3)], [5], "UTC", utc(2024, 1, 5, 1), utc(2024, 1, 5, 2)
    ) == [utc(2024, 1, 5, 2)]


def test_local_date_differs_from_utc():
    assert firings(
        [time(23)], [-1], "Pacific/Honolulu", utc(2024, 1, 1, 8), utc(2024, 1, 1, 10)
    ) == [utc(2024, 1, 1, 9)]
    runs = firings([time(0)], [1], "Asia/Tokyo", utc(2023, 12, 31), utc(2023, 12, 31, 15))
    assert runs == [utc(2023, 12, 31, 15)]
    assert runs[0].utcoffset() == timedelta()


def test_skipped_time_runs_at_the_jump():
    assert in_month(2024, 3, [time(2, 31)], [10], "America/New_York") == [utc(2024, 3, 10, 7)]
    times = [time(1, 59), time(2), time(2, 30), time(3), time(3, 1)]
    assert in_month(2024, 3, times, [10], "America/New_York") == [
        utc(2024, 3, 10, 6, 59),
        utc(2024, 3, 10, 7),
        utc(2024, 3, 10, 7, 1),
    ]


def test_half_hour_jump():
    assert in_month(2024, 10, [time(2, 10)], [6], "Australia/Lord_Howe") == [
        utc(2024, 10, 5, 15, 30)
    ]


def test_repeated_time_runs_once():
    assert in_month(2024, 11, [time(1, 30)], [3], "America/New_York") == [utc(2024, 11, 3, 5, 30)]


def test_window_in_the_repeated_hour():
    zone = "America/New_York"
    second_pass = datetime(2024, 11, 3, 1, 10, fold=1, tzinfo=ZoneInfo(zone))
    assert firings([time(1, 30)], [3], zone, second_pass, utc(2024, 11, 4)) == []
    assert firings([time(1, 30)], [3], zone, utc(2024, 11, 2), second_pass) == [
        utc(2024, 11, 3, 5, 30)
    ]


def test_skipped_date():
    # Samoa went from the end of 29 December 2011 straight to the 31st.
    jump = utc(2011, 12, 30, 10)
    assert firings([time(8), time(20)], [30], "Pacific/Apia", utc(2011, 12, 15), jump) == [jump]
    assert firings([time(8)], [30], "Pacific/Apia", jump, utc(2012, 1, 5)) == []
