from decimal import Decimal

import pytest
from solution import usage_charge

TIERS = [(10, Decimal(5), 100), (20, Decimal(3), 40), (None, Decimal(1), 7)]


@pytest.mark.parametrize(
    ("units", "cents"), [(0, 0), (1, 105), (10, 150), (11, 193), (20, 220), (21, 228)]
)
def test_tier_boundaries(units, cents):
    assert usage_charge(units, TIERS) == cents


@pytest.mark.parametrize(
    ("free", "cents"), [(9, 187), (10, 82), (15, 67), (24, 8), (25, 0), (99, 0)]
)
def test_free_units_keep_their_places(free, cents):
    assert usage_charge(25, TIERS, free_units=free) == cents


def test_halves_go_up():
    assert usage_charge(5, [(None, Decimal("0.5"), 0)]) == 3
    assert usage_charge(1, [(None, Decimal("2.49"), 0)]) == 2
    assert usage_charge(100, [(None, Decimal("1.005"), 0)]) == 101


def test_rounds_once():
    assert usage_charge(2, [(1, Decimal("0.4"), 0), (None, Decimal("0.4"), 0)]) == 1


def test_flat_fee_without_a_unit_price():
    assert usage_charge(3, [(None, Decimal(0), 900)]) == 900


def test_billions():
    assert usage_charge(5_000_000_000, TIERS) == 5_000_000_207
