from fractions import Fraction

from solution import window_averages


def test_weighted_by_time():
    assert window_averages([(0, 10), (3, 20)], 60, [(0, 4)]) == [Fraction(25, 2)]
