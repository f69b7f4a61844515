from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from solution import next_reminders


def firings(after, at, zone, count):
    found = next_reminders(datetime.fromisoformat(after), time.fromisoformat(at), zone, count)
    assert all(when.utcoffset() == timedelta(0) for when in found)
    return [when.strftime("%m-%d %H:%M") for when in found]


def test_first_firing_is_after_the_change():
    assert firings("2024-03-30T08:00Z", "09:00", "Europe/Berlin", 2) == [
        "03-31 07:00",
        "04-01 07:00",
    ]


def test_just_before_a_firing():
    assert firings("2024-03-30T07:59:59Z", "09:00", "Europe/Berlin", 1) == ["03-30 08:00"]


def test_a_repeated_time_fires_once():
    assert firings("2024-10-26T12:00Z", "02:30", "Europe/Berlin", 2) == [
        "10-27 00:30",
        "10-28 01:30",
    ]


def test_asked_during_the_repeated_hour():
    after = datetime(2024, 10, 27, 2, 10, fold=1, tzinfo=ZoneInfo("Europe/Berlin"))
    assert next_reminders(after, time(2, 30), "Europe/Berlin", 1) == [
        datetime(2024, 10, 28, 1, 30, tzinfo=UTC)
    ]


def test_local_date_differs():
    assert firings("2024-06-02T01:00Z", "20:00", "America/Los_Angeles", 1) == ["06-02 03:00"]
    assert firings("2024-06-01T23:00Z", "07:00", "Asia/Tokyo", 1) == ["06-02 22:00"]


def test_none_wanted():
    assert firings("2024-06-01T00:00Z", "07:00", "UTC", 0) == []
