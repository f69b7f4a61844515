from solution import price_with_vat


def test_exact():
    assert price_with_vat(200, 7) == 214
    assert price_with_vat(100, 15) == 115
    assert price_with_vat(50, 100) == 100


def test_rounds_down():
    assert price_with_vat(999, 20) == 1198
    assert price_with_vat(99, 1) == 99
    assert price_with_vat(101, 10) == 111


def test_zero():
    assert price_with_vat(0, 20) == 0
    assert price_with_vat(450, 0) == 450
