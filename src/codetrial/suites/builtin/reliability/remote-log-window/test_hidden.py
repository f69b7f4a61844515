import pytest
from solution import find_window

TIMES = [-4, 0, 0, 0, 3, 4, 4, 9, 10]


@pytest.mark.parametrize("first", [0, 50])
@pytest.mark.parametrize(
    ("size", "start", "end", "index", "count"),
    [
        (0, 0, 5, 0, 0),
        (1, -4, -4, 0, 1),
        (1, 0, 1, 1, 0),
        (9, -9, -5, 0, 0),
        (9, -9, 99, 0, 9),
        (9, 0, 0, 1, 3),
        (9, 1, 3, 4, 1),
        (9, 4, 9, 5, 3),
        (9, 5, 8, 7, 0),
        (9, 10, 10, 8, 1),
        (9, 11, 20, 9, 0),
        (8, 11, 20, 8, 0),
        (9, 9, 0, 7, 0),
    ],
)
def test_windows(first, size, start, end, index, count):
    def time_at(offset):
        assert offset >= first
        return TIMES[offset - first] if offset - first < size else None

    assert find_window(time_at, first, start, end) == (first + index, count)
