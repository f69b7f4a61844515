import pytest
from solution import tail_matches

# Lines start at 0, 40, 45, 48 and 51.
DATA = b"hit" + b"." * 36 + b"\nhit1\nno\nno\nhit2\n"


@pytest.mark.parametrize(
    ("count", "block", "lowest"),
    [(0, 4, 99), (1, 4, 48), (1, 5, 50), (1, 1, 50), (2, 4, 36), (2, 13, 39)],
)
def test_stops_in_time(count, block, lowest):
    offsets = []

    def read_at(offset, length):
        offsets.append(offset)
        return DATA[offset : offset + length]

    tail_matches(read_at, len(DATA), "hit", count, block)
    assert all(offset >= lowest for offset in offsets)
