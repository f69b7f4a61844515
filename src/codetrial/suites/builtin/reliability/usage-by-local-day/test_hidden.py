from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

from solution import seconds_by_day

HOUR = 3600


def between(zone, start, end):
    local = ZoneInfo(zone)
    return seconds_by_day(datetime(*start, tzinfo=local), datetime(*end, tzinfo=local), zone)


def test_empty_and_reversed():
    assert between("UTC", (2024, 1, 1, 5), (2024, 1, 1, 5)) == {}
    assert between("UTC", (2024, 1, 2), (2024, 1, 1)) == {}


def test_ends_at_midnight():
    assert between("Asia/Kathmandu", (2024, 2, 29), (2024, 3, 1)) == {date(2024, 2, 29): 24 * HOUR}


def test_one_second_each_side():
    assert between("UTC", (2023, 12, 31, 23, 59, 59), (2024, 1, 1, 0, 0, 1)) == {
        date(2023, 12, 31): 1,
        date(2024, 1, 1): 1,
    }


def test_short_and_long_days():
    assert between("America/New_York", (2024, 3, 10), (2024, 3, 11)) == {
        date(2024, 3, 10): 23 * HOUR
    }
    assert between("Australia/Lord_Howe", (2024, 4, 7), (2024, 4, 8)) == {date(2024, 4, 7): 88200}


def test_within_the_repeated_hour():
    paris = ZoneInfo("Europe/Paris")
    first = datetime(2024, 10, 27, 2, 45, tzinfo=paris)
    second = datetime(2024, 10, 27, 2, 15, tzinfo=paris, fold=1)
    assert seconds_by_day(first, second, "Europe/Paris") == {date(2024, 10, 27): 1800}
    assert seconds_by_day(second, first, "Europe/Paris") == {}


def test_skipped_midnight():
    assert between("America/Sao_Paulo", (2018, 11, 3), (2018, 11, 5)) == {
        date(2018, 11, 3): 24 * HOUR,
        date(2018, 11, 4): 23 * HOUR,
    }


def test_repeated_midnight():
    assert between("America/Havana", (2023, 11, 4), (2023, 11, 6)) == {
        date(2023, 11, 4): 24 * HOUR,
        date(2023, 11, 5): 25 * HOUR,
    }


def test_skipped_date():
    assert between("Pacific/Apia", (2011, 12, 29, 23), (2011, 12, 31, 2)) == {
        date(2011, 12, 29): HOUR,
        date(2011, 12, 31): 2 * HOUR,
    }


def test_inputs_in_other_zones():
    start = datetime(2024, 6, 2, 8, tzinfo=ZoneInfo("Asia/Tokyo"))
    assert seconds_by_day(start, datetime(2024, 6, 2, tzinfo=UTC), "America/Denver") == {
        date(2024, 6, 1): HOUR
    }
