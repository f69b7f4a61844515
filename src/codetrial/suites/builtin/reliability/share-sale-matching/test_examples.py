from datetime import date

from solution import realised_gains


def test_pool():
    trades = [
        (date(2024, 1, 1), "buy", 10, 1000),
        (date(2024, 2, 1), "buy", 10, 2000),
        (date(2024, 6, 1), "sell", 5, 1000),
    ]
    assert realised_gains(trades) == {date(2024, 6, 1): 250}
