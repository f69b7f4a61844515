from solution import calculate


def test_sum():
    assert calculate("3 * (12 + 0.5)") == 37.5
