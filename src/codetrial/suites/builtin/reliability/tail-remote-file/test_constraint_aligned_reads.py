import pytest
from solution import tail_matches


@pytest.mark.parametrize("size", [0, 3, 16, 21])
def test_whole_blocks_once(size):
    data, reads = b"one\na long line\nend\nx"[:size], []

    def read_at(offset, length):
        reads.append((offset, length))
        return data[offset : offset + length]

    tail_matches(read_at, size, "", 9, 8)
    assert len(reads) == len(set(reads))
    for offset, length in reads:
        assert offset in range(0, size, 8)
        assert length == min(8, size - offset)


def test_default_block():
    reads = []

    def read_at(offset, length):
        reads.append((offset, length))
        return b"x" * length

    tail_matches(read_at, 5000, "", 1)
    assert sorted(reads) == [(0, 4096), (4096, 904)]
