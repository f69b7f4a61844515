from solution import format_amount


def test_thousands():
    assert format_amount(123456789, 2) == "1,234,567.89"


def test_lakhs():
    assert format_amount(-123456700, 2, (3, 2)) == "(12,34,567.00)"
