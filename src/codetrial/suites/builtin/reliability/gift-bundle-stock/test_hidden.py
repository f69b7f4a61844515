import pytest
from solution import OutOfStock, reserve

BUNDLES = {"crate": [("box", 2), ("lid", 1)], "box": [("pair", 3)], "pair": [("cup", 2)]}


def test_quantities_multiply():
    stock = {"cup": 60, "lid": 6, "pot": 2}
    reserve(stock, BUNDLES, [("crate", 5), ("pot", 1)])
    assert stock == {"cup": 0, "lid": 1, "pot": 1}


def test_shortage_changes_nothing():
    stock = {"cup": 11, "pot": 2}
    with pytest.raises(OutOfStock) as caught:
        reserve(stock, BUNDLES, [("pot", 1), ("crate", 1)])
    assert caught.value.missing == {"cup": 1, "lid": 1}
    assert stock == {"cup": 11, "pot": 2}
