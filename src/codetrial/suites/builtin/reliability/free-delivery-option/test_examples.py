from solution import delivery_fee


def test_fees():
    assert delivery_fee(20) == 5
    assert delivery_fee(20, member=True) == 0
