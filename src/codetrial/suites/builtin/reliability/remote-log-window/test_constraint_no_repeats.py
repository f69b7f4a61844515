import pytest
from solution import find_window


@pytest.mark.parametrize(("start", "end"), [(0, 0), (20, 21), (5, 90), (200, 300)])
def test_each_offset_once(start, end):
    calls = []

    def time_at(offset):
        calls.append(offset)
        return offset if offset < 100 else None

    find_window(time_at, 0, start, end)
    assert len(calls) == len(set(calls))
