import pytest
from solution import fill_gaps


def test_nothing_usable():
    assert fill_gaps([], 10, 10) == []
    assert fill_gaps([(0, None), (10, float("nan")), (20, float("-inf"))], 10, 10) == []


def test_grid_is_on_multiples():
    assert fill_gaps([(19, 8.0), (3, 0.0)], 5, 16) == [
        (5, pytest.approx(1.0)),
        (10, pytest.approx(3.5)),
        (15, pytest.approx(6.0)),
    ]
    assert fill_gaps([(1, 1.0), (9, 2.0)], 10, 99) == []


def test_negative_times():
    assert fill_gaps([(-13, 0.0), (-5, 8.0)], 10, 99) == [(-10, pytest.approx(3.0))]


def test_single_zero_sample():
    assert fill_gaps([(10, 0.0)], 10, 0) == [(10, 0.0)]


def test_mean_of_duplicates():
    assert fill_gaps([(0, 1.0), (0, 1.0), (0, None), (0, 7.0)], 5, 5) == [(0, 3.0)]


def test_gap_limit():
    assert fill_gaps([(10, 4.0), (30, 2.0)], 10, 20) == [(10, 4.0), (20, 3.0), (30, 2.0)]
    assert fill_gaps([(10, 4.0), (30, 2.0)], 10, 19) == [(10, 4.0), (20, None), (30, 2.0)]


def test_dropped_samples_neither_bridge_nor_extend():
    samples = [(0, 1.0), (10, float("inf")), (20, 3.0), (30, None)]
    assert fill_gaps(samples, 10, 10) == [(0, 1.0), (10, None), (20, 3.0)]


def test_nearest_samples_are_used():
    assert fill_gaps([(1, 99.0), (9, 2.0), (11, 4.0), (19, 99.0)], 10, 2) == [(10, 3.0)]
