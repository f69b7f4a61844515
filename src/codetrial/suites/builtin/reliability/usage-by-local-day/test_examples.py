from datetime import UTC, date, datetime

from solution import seconds_by_day


def test_across_midnight():
    start = datetime(2024, 1, 5, 22, tzinfo=UTC)
    end = datetime(2024, 1, 6, 1, tzinfo=UTC)
    assert seconds_by_day(start, end, "Europe/Paris") == {
        date(2024, 1, 5): 3600,
        date(2024, 1, 6): 7200,
    }
