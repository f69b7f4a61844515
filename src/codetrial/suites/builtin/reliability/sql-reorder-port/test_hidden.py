import pytest
from solution import reorder_report


@pytest.mark.parametrize(
    ("minimum", "pack", "quantities", "expected"),
    [
        (5, 2, [], (0, None, None)),
        (5, 2, [None], (0, None, None)),
        (5, 2, [None, None], None),
        (5, 2, [0, None], (1, 0, 2)),
        (5, 2, [7, 7], (2, 14, -4)),
        (5, 2, [7, 8], None),
        (5, 2, [15, None], None),
        (5, 2, [50], (1, 50, -22)),
        (None, 2, [3], (1, 3, None)),
        (None, 2, [3, 4], None),
        (5, 0, [1], (1, 1, None)),
        (5, None, [1], (1, 1, None)),
        (0, -2, [-3], (1, -3, -1)),
        (5, 2, [5], (1, 5, 0)),
    ],
)
def test_one_product(minimum, pack, quantities, expected):
    rows = reorder_report([("a", minimum, pack)], [("a", qty, "in") for qty in quantities], [])
    assert rows == ([("a", *expected)] if expected else [])


def test_join():
    moves = [
        ("a", 99, None),
        ("a", 99, "audit"),
        ("a", 40, "Audit"),
        (None, 9, "in"),
        ("b", 9, "in"),
    ]
    assert reorder_report([("a", 0, 1)], moves, []) == [("a", 1, 40, -40)]


@pytest.mark.parametrize(
    ("holds", "expected"),
    [("", "abc"), ("x", "abc"), ("a", "bc"), ("abc", "b"), (["x", None], "b")],
)
def test_holds(holds, expected):
    rows = reorder_report(
        [("a", 100, 1), ("b", 101, 1), ("c", None, 1)], [], [(sku,) for sku in holds]
    )
    assert [row[0] for row in rows] == list(expected)


def test_order():
    products = [
        ("a", 0, 0),
        ("z", 0, 1),
        ("Z", 0, 1),
        ("d", 0, 1),
        ("e", 9, 1),
        ("f", 8, 1),
        ("g", 0, 1),
    ]
    moves = [("a", -5, "in"), ("d", 3, "in"), ("e", 2, "in"), ("f", 1, "in"), ("g", 0, "in")]
    assert [row[0] for row in reorder_report(products, moves, [])] == list("fegdZza")
