import pytest
from solution import rank_products


@pytest.mark.parametrize(
    ("votes", "stars"),
    [
        ([5], 3),
        ([1], 1),
        ([4, 5], 2),
        ([-5], -3),
        ([-1], -1),
        ([-2, -3], -2),
        ([-2, 1], -1),
        ([1, -1], 0),
        ([6, 0, None], 3),
        ([-4], -2),
    ],
)
def test_stars(votes, stars):
    assert rank_products([("a", 1, votes)]) == [f"a:{stars}"]


def test_products_without_votes_are_left_out():
    assert rank_products([("a", 1, []), ("b", 1, [0, None]), ("c", 1, [2])]) == ["c:1"]


@pytest.mark.parametrize(
    ("floor", "expected"), [(None, "abc"), (-9, "ac"), (0, "ac"), (1, "a"), (4, "a"), (5, "")]
)
def test_floor(floor, expected):
    products = [("a", 1, [4]), ("b", 1, [4, None]), ("c", 1, [4, 0])]
    assert rank_products(products, floor) == [f"{name}:2" for name in expected]


def test_mixed_shelves_and_ties():
    shelves = {"z": "9", "y": 10, "x": None, "w": "10", "v": 9, "u": None, "t": "", "s": -1, "r": 9}
    products = [(name, shelf, [2]) for name, shelf in shelves.items()] + [("top", "z", [4])]
    assert rank_products(products) == ["top:2"] + [f"{name}:1" for name in "xusvrytwz"]
