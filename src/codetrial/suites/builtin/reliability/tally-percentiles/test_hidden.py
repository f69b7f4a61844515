from solution import percentiles

NAN, INF = float("nan"), float("inf")


def test_no_observations():
    assert percentiles([], [0, 500]) == [None, None]
    assert percentiles([(1.0, 0), (NAN, 5)], [1000]) == [None]


def test_no_questions():
    assert percentiles([(1.0, 1)], []) == []


def test_zero_counts_are_not_observed():
    assert percentiles([(1.0, 0), (2.0, 1), (3.0, 1), (4.0, 0)], [0, 1000]) == [2.0, 3.0]


def test_boundary_and_order_of_questions():
    assert percentiles([(1.0, 7), (2.0, 93)], [71, 70, 69, 71]) == [2.0, 1.0, 1.0, 2.0]


def test_repeated_values():
    assert percentiles([(0.0, 1), (9.0, 2), (0.0, 1)], [500, 501]) == [0.0, 9.0]


def test_nan_and_infinity():
    tally = [(INF, 1), (NAN, 50), (-2.0, 1), (NAN, 1), (-INF, 1)]
    assert percentiles(tally, [333, 334, 666, 667]) == [-INF, -2.0, -2.0, INF]


def test_huge_counts_are_exact():
    assert percentiles([(1.0, 10**18 - 1), (2.0, 10**18)], [500]) == [2.0]
    assert percentiles([(1.0, 10**18), (2.0, 1)], [999, 1000]) == [1.0, 2.0]


def test_arguments_are_unchanged():
    tally, permilles = [(2.0, 1), (1.0, 1)], [900, 100]
    percentiles(tally, permilles)
    assert (tally, permilles) == ([(2.0, 1), (1.0, 1)], [900, 100])
