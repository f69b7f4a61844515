import pytest
from solution import Folders


def sample():
    tree = Folders()
    for row in [("a", "root", 1), ("b", "a", 10), ("c", "b", 100), ("x", "root", 1000)]:
        tree.add(*row)
    return tree


def totals(tree):
    return [tree.total(name) for name in ("root", "a", "b", "c", "x")]


@pytest.mark.parametrize(
    ("name", "parent", "expected"),
    [
        ("c", "a", [1111, 111, 10, 100, 1000]),
        ("c", "b", [1111, 111, 110, 100, 1000]),
        ("b", "x", [1111, 1, 110, 100, 1110]),
        ("x", "c", [1111, 1111, 1110, 1100, 1000]),
    ],
)
def test_totals_after_a_move(name, parent, expected):
    tree = sample()
    tree.move(name, parent)
    assert totals(tree) == expected


def test_adding_after_a_move():
    tree = sample()
    tree.move("b", "x")
    tree.add("d", "c", 5)
    assert totals(tree) == [1116, 1, 115, 105, 1115]
