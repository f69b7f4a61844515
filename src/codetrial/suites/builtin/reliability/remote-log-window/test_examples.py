from solution import find_window


def test_window():
    times = {100: 5, 101: 7, 102: 7, 103: 9}
    assert find_window(lambda offset: times.get(offset), 100, 6, 8) == (101, 2)
