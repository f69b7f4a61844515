from solution import format_amount


def test_zero():
    assert format_amount(0, 2) == "0.00"
    assert format_amount(0, 0) == "0"


def test_less_than_one_unit():
    assert format_amount(5, 3) == "0.005"
    assert format_amount(-1, 2) == "(0.01)"
    assert format_amount(-99, 2) == "(0.99)"


def test_negative_with_a_fraction():
    assert format_amount(-150, 2) == "(1.50)"


def test_group_boundaries():
    assert format_amount(999, 0) == "999"
    assert format_amount(1000, 0) == "1,000"
    assert format_amount(-100000, 0) == "(100,000)"


def test_last_size_repeats():
    assert format_amount(1234567890, 0, (3, 2)) == "1,23,45,67,890"
    assert format_amount(1234567890, 0, (1, 2, 3)) == "1,234,567,89,0"


def test_no_groups():
    assert format_amount(1234567, 1, ()) == "123456.7"


def test_decimals_are_not_grouped():
    assert format_amount(100000001, 8) == "1.00000001"


def test_huge():
    assert format_amount(10**35 + 1, 2) == "1" + ",000" * 11 + ".01"
