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
    ("parent", "path"), [("root", ["root"]), ("a", ["root", "a"]), ("x", ["root", "x"])]
)
def test_contents_move_along(parent, path):
    tree = sample()
    tree.move("b", parent)
    assert tree.path("c") == [*path, "b", "c"]


@pytest.mark.parametrize(("name", "parent"), [("a", "a"), ("a", "b"), ("a", "c"), ("root", "x")])
def test_cycles_are_refused(name, parent):
    tree = sample()
    with pytest.raises(ValueError):
        tree.move(name, parent)
    assert tree.path("c") == ["root", "a", "b", "c"]
    assert totals(tree) == [1111, 111, 110, 100, 1000]
