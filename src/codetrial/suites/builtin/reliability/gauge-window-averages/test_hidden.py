from fractions import Fraction

from solution import window_averages


def test_empty():
    assert window_averages([], 5, [(0, 9), (3, 3)]) == [None, None]
    assert window_averages([(0, 1)], 5, []) == []


def test_report_before_the_window_carries_in():
    assert window_averages([(-9, 6), (2, 0)], 50, [(0, 3), (2, 9), (-8, -7)]) == [4, 0, 6]


def test_half_must_be_known():
    windows = [(10, 20), (10, 21), (5, 15), (4, 15), (15, 16), (0, 10)]
    assert window_averages([(10, 7)], 5, windows) == [7, None, 7, None, None, None]


def test_unknown_time_is_left_out():
    assert window_averages([(0, 3), (6, -9), (8, None)], 4, [(0, 10)]) == [-1]


def test_instants():
    windows = [(t, t) for t in (-1, 0, 1, 2, 6, 7, 20, 21)]
    assert window_averages([(0, 1), (2, 0), (20, 4), (21, None)], 5, windows) == [
        None,
        1,
        1,
        0,
        0,
        None,
        4,
        None,
    ]


def test_reversed_window():
    assert window_averages([(0, 1)], 50, [(5, 4), (99, 0), (200, 40)]) == [None, None, None]


def test_last_duplicate_counts():
    reports = [(4, 8), (0, 9), (4, None), (0, None), (0, 2)]
    assert window_averages(reports, 50, [(0, 8), (4, 4)]) == [2, None]


def test_repeated_value_renews_the_age():
    assert window_averages([(0, 5), (3, 5)], 4, [(6, 6), (7, 7)]) == [5, None]


def test_exact():
    big = 10**20
    assert window_averages([(big, big), (big + 2, big + 1)], 9, [(big, big + 3)]) == [
        big + Fraction(1, 3)
    ]


def test_many_long_windows():
    reports = [(10 * n, n) for n in range(30_000)]
    windows = [(n // 3 * 10, 300_000 - n // 3 * 10) for n in range(30_000)]
    assert window_averages(reports, 10, windows) == [Fraction(29_999, 2)] * 30_000
