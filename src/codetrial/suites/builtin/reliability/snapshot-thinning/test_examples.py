from datetime import UTC, datetime

from solution import snapshots_to_keep


def test_daily_then_monthly():
    taken = {
        "a": datetime(2024, 4, 9, tzinfo=UTC),
        "b": datetime(2024, 5, 1, tzinfo=UTC),
        "c": datetime(2024, 5, 2, tzinfo=UTC),
    }
    now = datetime(2024, 6, 1, tzinfo=UTC)
    assert snapshots_to_keep(taken, {"daily": 1, "monthly": 1}, "UTC", now) == {
        "c": "daily",
        "a": "monthly",
    }
