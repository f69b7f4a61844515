from datetime import UTC, datetime, time

from solution import next_reminders


def test_spring():
    found = next_reminders(datetime(2024, 3, 30, tzinfo=UTC), time(9), "Europe/Berlin", 2)
    assert found == [datetime(2024, 3, 30, 8, tzinfo=UTC), datetime(2024, 3, 31, 7, tzinfo=UTC)]
