from solution import delivery_fee


def test_others_pay_as_before():
    assert delivery_fee(49) == 5
    assert delivery_fee(50) == 0
    assert delivery_fee(51, False) == 0
    assert delivery_fee(1, member=False) == 5


def test_members_pay_nothing():
    assert delivery_fee(49, True) == 0
    assert delivery_fee(80, member=True) == 0
