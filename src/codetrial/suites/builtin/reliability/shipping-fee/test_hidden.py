from solution import shipping_fee


def test_below_the_threshold():
    assert shipping_fee(0) == 5
    assert shipping_fee(49) == 5


def test_at_the_threshold():
    assert shipping_fee(50) == 0


def test_above_the_threshold():
    assert shipping_fee(51) == 0
    assert shipping_fee(5000) == 0
