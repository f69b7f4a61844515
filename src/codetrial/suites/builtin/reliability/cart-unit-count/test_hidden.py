from solution import count_units


def test_adds_quantities():
    assert count_units({"pen": 4}) == 4
    assert count_units({"pen": 2, "ink": 2, "pad": 7, "clip": 0}) == 11


def test_empty_cart():
    assert count_units({}) == 0
