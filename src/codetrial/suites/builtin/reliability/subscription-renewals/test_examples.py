from datetime import date

from solution import renewals


def test_quarterly():
    assert renewals(date(2023, 11, 15), 3, date(2024, 1, 1), date(2024, 6, 30)) == [
        date(2024, 2, 15),
        date(2024, 5, 15),
    ]
