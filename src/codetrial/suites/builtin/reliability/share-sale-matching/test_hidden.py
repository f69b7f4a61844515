from datetime import date, timedelta
from fractions import Fraction

import pytest
from solution import realised_gains


def day(number):
    return date(2024, 1, 1) + timedelta(days=number)


def buy(number, shares, cents):
    return day(number), "buy", shares, cents


def sell(number, shares, cents):
    return day(number), "sell", shares, cents


def test_no_sales():
    assert realised_gains([]) == {}
    assert realised_gains([buy(0, 1, 5)]) == {}


def test_one_days_trades_are_combined():
    trades = [buy(0, 9, 9), sell(5, 1, 50), buy(5, 1, 10), sell(5, 1, 70), buy(5, 3, 90)]
    assert realised_gains(trades) == {day(5): 70}


@pytest.mark.parametrize(("rebuy", "gain"), [(11, 20), (40, 20), (41, 90)])
def test_buy_back_window(rebuy, gain):
    assert realised_gains([buy(0, 1, 10), sell(10, 1, 100), buy(rebuy, 1, 80)]) == {day(10): gain}


def test_same_day_beats_an_earlier_buy_back():
    trades = [buy(0, 10, 100), sell(5, 4, 400), buy(8, 5, 250), sell(8, 3, 300)]
    assert realised_gains(trades) == {day(5): 280, day(8): 150}


def test_earliest_sale_takes_the_earliest_buy():
    trades = [buy(20, 2, 60), sell(6, 2, 200), buy(10, 1, 20), sell(5, 2, 200), buy(0, 5, 5)]
    assert realised_gains(trades) == {day(5): 150, day(6): 169}


def test_matched_shares_stay_out_of_the_pool():
    trades = [buy(0, 2, 20), sell(5, 1, 100), buy(6, 3, 150), sell(90, 2, 200)]
    assert realised_gains(trades) == {day(5): 50, day(90): 140}


def test_pool_average_moves():
    trades = [buy(0, 4, 40), sell(1, 2, 50), buy(50, 2, 100), sell(60, 4, 100)]
    assert realised_gains(trades) == {day(1): 30, day(60): -20}


def test_exact():
    assert realised_gains([buy(0, 3, 100), sell(1, 1, 50)]) == {day(1): Fraction(50, 3)}


def test_buy_back_needs_no_pool():
    assert realised_gains([sell(0, 2, 10), buy(3, 2, 10)]) == {day(0): 0}


def test_too_few_shares():
    with pytest.raises(ValueError):
        realised_gains([buy(0, 2, 10), sell(1, 3, 10)])
    with pytest.raises(ValueError):
        realised_gains([sell(0, 1, 10), buy(31, 1, 10)])
