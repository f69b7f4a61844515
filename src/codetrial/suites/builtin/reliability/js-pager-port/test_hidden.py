import pytest
from solution import page_of


@pytest.mark.parametrize(
    ("text", "page"),
    [
        ("2nd", 2),
        ("  +2 ", 2),
        ("2.9", 2),
        ("1e3", 1),
        ("2_0", 2),
        ("007", 7),
        ("0", 1),
        ("", 1),
        ("p2", 1),
        ("- 2", 1),
        ("0x10", 1),
        ("\u0663", 1),
        ("2\u0663", 2),
        ("-2", -2),
    ],
)
def test_page_number(text, page):
    assert page_of([], {"page": text}) == {"page": page, "items": [], "percent": 100}


@pytest.mark.parametrize(
    ("text", "size"),
    [("0", 3), ("all", 3), ("-4", 4), ("1", 1), ("50", 50), ("51", 50), ("-99", 50)],
)
def test_size(text, size):
    assert page_of(list(range(100)), {"size": text}) == {
        "page": 1,
        "items": list(range(size)),
        "percent": size,
    }


@pytest.mark.parametrize(
    ("page", "size", "items", "percent"),
    [
        (1, 1, [0], 13),
        (2, 3, [3, 4, 5], 75),
        (3, 3, [6, 7], 100),
        (4, 3, [], 100),
        (-1, 3, [2, 3, 4], -37),
        (-1, 1, [6], -12),
        (-3, 3, [], -112),
    ],
)
def test_slice_and_percent(page, size, items, percent):
    result = page_of(list(range(8)), {"page": str(page), "size": str(size)})
    assert result == {"page": page, "items": items, "percent": percent}


def test_rounding_down():
    assert page_of(list(range(9)), {})["percent"] == 33
