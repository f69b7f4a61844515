import pytest
from solution import OutOfStock, reserve

BUNDLES = {"crate": [("box", 2), ("lid", 1)], "box": [("pair", 3)], "pair": [("cup", 2)]}


def test_repeats_add_up():
    stock = {"cup": 20}
    reserve(stock, BUNDLES, [("cup", 1), ("box", 1), ("pair", 2), ("cup", 3), ("box", 1)])
    assert stock == {"cup": 0}


def test_short_only_in_total():
    stock = {"cup": 6}
    with pytest.raises(OutOfStock) as caught:
        reserve(stock, BUNDLES, [("box", 1), ("cup", 2)])
    assert caught.value.missing == {"cup": 2}
    assert stock == {"cup": 6}
