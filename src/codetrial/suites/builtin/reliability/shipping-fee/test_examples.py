from solution import shipping_fee


def test_small_order():
    assert shipping_fee(20) == 5


def test_large_order():
    assert shipping_fee(80) == 0
