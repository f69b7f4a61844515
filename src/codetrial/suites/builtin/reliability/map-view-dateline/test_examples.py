from solution import fit_longitudes


def test_europe():
    assert fit_longitudes([10, -4, 2]) == (-4, 14, 3)


def test_fiji():
    assert fit_longitudes([177, -179]) == (177, 4, 179)
