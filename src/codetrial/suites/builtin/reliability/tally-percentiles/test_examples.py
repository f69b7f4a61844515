from solution import percentiles


def test_median_and_tail():
    assert percentiles([(30.0, 2), (10.0, 8)], [500, 950]) == [10.0, 30.0]
