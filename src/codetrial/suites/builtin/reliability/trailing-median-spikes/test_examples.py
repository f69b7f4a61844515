from solution import find_spikes


def test_one_glitch():
    samples = [(0, 10), (1, 12), (2, 11), (3, 90), (4, 12)]
    assert find_spikes(samples, window=10, tolerance=5, min_count=2) == [3]
