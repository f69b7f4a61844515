from solution import count_units


def test_two_products():
    assert count_units({"pen": 2, "ink": 3}) == 5
