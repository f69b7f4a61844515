import pytest
from solution import find_window


@pytest.mark.parametrize("first", [0, 7 * 10**12])
@pytest.mark.parametrize("size", [0, 1, 5, 1000, 3 * 10**12])
@pytest.mark.parametrize("repeats", [1, 10**11])
def test_number_of_calls(first, size, repeats):
    calls, budget = [], 4 * size.bit_length() + 8

    def time_at(offset):
        calls.append(offset)
        assert len(calls) <= budget
        return (offset - first) // repeats if offset < first + size else None

    find_window(time_at, first, size // repeats // 3, size // repeats * 3 // 4)
    assert len(calls) <= budget
