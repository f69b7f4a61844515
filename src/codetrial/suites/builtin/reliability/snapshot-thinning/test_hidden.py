from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from solution import snapshots_to_keep

NOW = datetime(2026, 1, 1, tzinfo=UTC)


def keep(policy, zone="UTC", **times):
    taken = {name: datetime.fromisoformat(text).replace(tzinfo=UTC) for name, text in times.items()}
    return snapshots_to_keep(taken, policy, zone, NOW)


def test_no_snapshots_or_no_quota():
    assert keep({"daily": 3}) == {}
    assert keep({"daily": 0}, a="2024-01-01") == {}


def test_future():
    assert keep({"daily": 1}, a="2026-01-01", b="2026-01-01 00:00:01") == {
        "a": "daily",
        "b": "future",
    }
    assert keep({"daily": 5}, a="2027-01-01") == {"a": "future"}


def test_same_instant():
    assert keep({"daily": 2}, b="2024-01-01", c="2024-01-01", a="2024-01-01") == {
        "c": "daily",
        "a": "oldest",
    }


def test_quota_used_up_exactly():
    assert keep({"daily": 2}, a="2020-01-01 01:00", b="2020-01-01 02:00", c="2024-01-01") == {
        "b": "daily",
        "c": "daily",
    }


def test_kept_period_is_passed_over():
    assert keep({"weekly": 1, "daily": 1}, a="2024-01-07", b="2024-01-08", c="2024-01-09") == {
        "c": "daily",
        "a": "weekly",
    }


def test_oldest_keeps_its_earlier_reason():
    assert keep({"hourly": 9, "monthly": 9}, a="2024-01-01") == {"a": "hourly"}


def test_passed_over_periods_leave_quota():
    assert keep({"daily": 1, "monthly": 1}, a="2024-01-01", b="2024-01-02") == {
        "b": "daily",
        "a": "oldest",
    }


def test_week_spans_the_new_year():
    assert keep({"weekly": 2}, a="2024-01-01", b="2024-12-30", c="2025-01-05") == {
        "c": "weekly",
        "a": "weekly",
    }


def test_same_month_or_hour_much_later():
    assert keep({"monthly": 2}, a="2023-03-01", b="2024-03-01") == {"a": "monthly", "b": "monthly"}
    assert keep({"hourly": 2}, a="2024-03-01", b="2024-03-02") == {"a": "hourly", "b": "hourly"}


def test_periods_are_local():
    times = {"a": "2024-01-31 18:20", "b": "2024-01-31 18:30", "c": "2024-01-31 19:10"}
    for rule in ("hourly", "daily", "monthly"):
        assert keep({rule: 2}, "Asia/Kolkata", **times) == {"a": rule, "c": rule}


def test_repeated_hour():
    paris = ZoneInfo("Europe/Paris")
    first = datetime(2024, 10, 27, 2, 50, tzinfo=paris)
    second = datetime(2024, 10, 27, 2, 10, tzinfo=paris, fold=1)
    taken = {"z": first, "a": second}
    assert snapshots_to_keep(taken, {"hourly": 2}, "Europe/Paris", NOW) == {
        "a": "hourly",
        "z": "hourly",
    }
    assert snapshots_to_keep(taken, {"daily": 1}, "Europe/Paris", NOW) == {"a": "daily"}
    assert snapshots_to_keep(taken, {"daily": 1}, "Europe/Paris", first) == {
        "a": "future",
        "z": "daily",
    }
