from decimal import Decimal

from solution import usage_charge


def test_two_tiers():
    assert usage_charge(15, [(10, Decimal(5), 100), (None, Decimal(2), 0)]) == 160
