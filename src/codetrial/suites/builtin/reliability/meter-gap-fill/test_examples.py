from solution import fill_gaps


def test_interpolates():
    assert fill_gaps([(0, 1.0), (20, 3.0)], 10, 60) == [(0, 1.0), (10, 2.0), (20, 3.0)]
