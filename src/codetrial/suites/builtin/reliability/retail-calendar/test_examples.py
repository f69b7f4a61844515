from datetime import date

from solution import retail_period


def test_second_period():
    # Fiscal 2023 ended on Saturday 30 December 2023.
    assert retail_period(date(2024, 2, 7), 12) == (2024, 2, 2)
