import pytest
from solution import usage_table


def cells(files):
    return [line.split() for line in usage_table(files).splitlines() if line.strip("- ")]


def test_no_files():
    assert cells([]) == [["OWNER", "FILES", "SIZE"], ["TOTAL", "0", "0B"]]


def test_order_and_totals():
    assert cells([("b", 1030), ("z", 1000), ("a", 1030), ("z", 31), ("c", 0)])[1:] == [
        ["z", "2", "1.1K"],
        ["a", "1", "1.1K"],
        ["b", "1", "1.1K"],
        ["c", "1", "0B"],
        ["TOTAL", "5", "3.1K"],
    ]


@pytest.mark.parametrize(
    ("size", "text"),
    [
        (1023, "1023B"),
        (1024, "1.0K"),
        (1536, "1.5K"),
        (1537, "1.6K"),
        (1_048_473, "1023.9K"),
        (1_048_474, "1.0M"),
        (2**20 + 1, "1.1M"),
        (2**30 - 1, "1.0G"),
        (2**41, "2048.0G"),
        (2**60 + 1, "1073741824.1G"),
    ],
)
def test_sizes(size, text):
    assert cells([("a", size)])[1] == ["a", "1", text]
