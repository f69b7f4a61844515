from datetime import datetime, time, timedelta

import pytest
from solution import next_reminders


def firings(after, at, zone, count):
    found = next_reminders(datetime.fromisoformat(after), time.fromisoformat(at), zone, count)
    assert all(when.utcoffset() == timedelta(0) for when in found)
    return [when.strftime("%m-%d %H:%M") for when in found]


@pytest.mark.parametrize(
    ("at", "expected"),
    [
        ("01:59", "00:59"),
        ("02:00", "01:00"),
        ("02:01", "01:00"),
        ("02:59", "01:00"),
        ("03:00", "01:00"),
        ("03:01", "01:01"),
    ],
)
def test_around_the_gap(at, expected):
    assert firings("2024-03-30T12:00Z", at, "Europe/Berlin", 1) == [f"03-31 {expected}"]


def test_the_jump_has_passed():
    assert firings("2024-03-31T01:00Z", "02:30", "Europe/Berlin", 1) == ["04-01 00:30"]


def test_half_hour_jump():
    assert firings("2024-10-05T00:00Z", "02:10", "Australia/Lord_Howe", 2) == [
        "10-05 15:30",
        "10-06 15:10",
    ]


def test_jump_at_midnight():
    assert firings("2018-11-03T12:00Z", "00:45", "America/Sao_Paulo", 2) == [
        "11-04 03:00",
        "11-05 02:45",
    ]
