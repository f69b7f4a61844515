import pytest
from solution import top_sellers


@pytest.mark.parametrize(
    ("units", "expected"),
    [
        ([], []),
        ([1, 2, 3, 4], [("d", 1, 4), ("c", 2, 7), ("b", 3, 9)]),
        ([5, 5, 2, 2, 1], [("a", 1, 10), ("b", 1, 10), ("c", 3, 14), ("d", 3, 14)]),
        ([5, 5, 5, 2], [("a", 1, 15), ("b", 1, 15), ("c", 1, 15)]),
        ([None, None], [("a", 1, None), ("b", 1, None)]),
        ([None, -4, 0, None], [("c", 1, 0), ("b", 2, -4), ("a", 3, -4), ("d", 3, -4)]),
    ],
)
def test_places_and_sums(units, expected):
    sales = [("n", seller, count) for seller, count in zip("abcde", units, strict=False)]
    assert top_sellers(sales[::-1]) == [("n", *row) for row in expected]


def test_only_whole_duplicates_are_dropped():
    sales = [("n", "a", 2), ("n", "a", 2), ("n", "a", 1), ("n", "a", None), ("n", "a", None)]
    assert top_sellers(sales) == [("n", "a", 1, 2), ("n", "a", 2, 3), ("n", "a", 3, 3)]


def test_regions():
    sales = [("a", "s", 1), ("", "s", 2), (None, "s", 3), ("B", "s", 4), (None, "t", 5)]
    assert top_sellers(sales) == [
        (None, "t", 1, 5),
        (None, "s", 2, 8),
        ("", "s", 1, 2),
        ("B", "s", 1, 4),
        ("a", "s", 1, 1),
    ]
