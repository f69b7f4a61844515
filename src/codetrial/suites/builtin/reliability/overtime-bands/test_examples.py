from datetime import date, datetime, time

from solution import pay_bands


def test_one_long_day():
    shift = (datetime(2024, 1, 3, 7), datetime(2024, 1, 3, 20))
    assert pay_bands([shift], time(0)) == {date(2024, 1, 1): (480, 240, 60)}
