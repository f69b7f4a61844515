import pytest
from solution import tail_matches


@pytest.mark.parametrize("block", [1, 2, 5, 4096])
@pytest.mark.parametrize(
    ("data", "needle", "count", "expected"),
    [
        (b"", "", 3, []),
        (b"a\n", "", 0, []),
        (b"\n", "", 3, [(0, "")]),
        (b"a", "a", 1, [(0, "a")]),
        (b"\na\n\n", "", 9, [(0, ""), (1, "a"), (3, "")]),
        (b"a\r\nb\rc\r\r\nd\r", "", 9, [(0, "a"), (3, "b\rc\r"), (9, "d\r")]),
        (b"a\r\n", "\r", 1, []),
        (b"a\nb\n", "a\nb", 1, []),
        ("€1\nx\né€\u2028\n€\n".encode(), "€", 2, [(7, "é€\u2028"), (16, "€")]),
        (b"a\xffb\nok", "\ufffd", 1, [(0, "a\ufffdb")]),
        (b"x\nan error in a long line\nERROR\n", "error", 5, [(2, "an error in a long line")]),
    ],
)
def test_matches(block, data, needle, count, expected):
    def read_at(offset, length):
        return data[offset : offset + length]

    assert tail_matches(read_at, len(data), needle, count, block) == expected
