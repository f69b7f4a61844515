from datetime import UTC, datetime, time, timedelta

from solution import sla_deadline


def test_over_a_weekend():
    hours = {day: [(time(9), time(17))] for day in range(5)}
    friday = datetime(2024, 1, 5, 15, tzinfo=UTC)
    assert sla_deadline(friday, timedelta(hours=3), "Europe/Berlin", hours) == datetime(
        2024, 1, 8, 10, tzinfo=UTC
    )
