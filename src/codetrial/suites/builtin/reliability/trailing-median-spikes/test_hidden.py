from solution import find_spikes


def series(*values):
    return list(enumerate(values))


def test_nothing_to_compare():
    assert find_spikes([], 5, 0, 1) == []
    assert find_spikes(series(None, 7, None), 5, 0, 1) == []


def test_tolerance_boundary():
    for value, spikes in [(3, []), (4, [1]), (-3, []), (-4, [1])]:
        assert find_spikes(series(0, value), 5, 3, 1) == spikes


def test_window_boundary():
    assert find_spikes([(-2, 0), (3, 9)], 5, 1, 1) == [1]
    assert find_spikes([(-2, 0), (4, 9)], 5, 1, 1) == []


def test_min_count_boundary():
    assert find_spikes(series(0, 0, None, 9), 9, 1, 2) == [3]
    assert find_spikes(series(0, 0, None, 9), 9, 1, 3) == []


def test_even_and_odd_medians():
    for value, spikes in [(0, [2]), (1, []), (4, []), (5, [2])]:
        assert find_spikes(series(5, 0, value), 9, 2, 2) == spikes
    assert find_spikes(series(90, 0, 10, 10), 9, 0, 3) == []


def test_equal_times_are_not_in_each_others_baseline():
    assert find_spikes([(0, 0), (0, 50), (0, 99)], 5, 1, 1) == []
    assert find_spikes([(0, 0), (1, 2), (1, 2), (1, 4)], 5, 2, 1) == [3]


def test_level_shift_is_accepted_once_the_baseline_expires():
    assert find_spikes(series(0, 50, 50, 50, 50, 50, 0), 3, 5, 1) == [1, 2, 3, 6]


def test_equal_values_expire_one_at_a_time():
    assert find_spikes(series(5, 5, 5, 9, 9), 2, 1, 2) == [3]


def test_unsorted_input():
    samples = [(9, 70), (1, 0), (5, None), (4, 80), (2, 1)]
    assert find_spikes(samples, 20, 5, 1) == [0, 3]
    assert samples == [(9, 70), (1, 0), (5, None), (4, 80), (2, 1)]


def test_huge_values_are_exact():
    big = 10**30
    assert find_spikes(series(big, big + 2, big + 1, big + 2), 9, 0, 2) == [3]


def test_large_window():
    samples = [(n, n * 7919 % 10_007) for n in range(50_000)]
    samples[45_000] = (45_000, 16_000)
    assert find_spikes(samples, 25_000, 10_007, 1) == [45_000]
