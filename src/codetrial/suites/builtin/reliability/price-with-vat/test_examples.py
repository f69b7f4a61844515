from solution import price_with_vat


def test_twenty_percent():
    assert price_with_vat(1000, 20) == 1200
