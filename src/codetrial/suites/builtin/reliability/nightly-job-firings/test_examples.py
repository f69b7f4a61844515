from datetime import UTC, datetime, time

from solution import firings


def test_first_and_last_of_the_month():
    after = datetime(2024, 1, 15, tzinfo=UTC)
    until = datetime(2024, 2, 15, tzinfo=UTC)
    assert firings([time(6)], [1, -1], "Europe/Rome", after, until) == [
        datetime(2024, 1, 31, 5, tzinfo=UTC),
        datetime(2024, 2, 1, 5, tzinfo=UTC),
    ]
