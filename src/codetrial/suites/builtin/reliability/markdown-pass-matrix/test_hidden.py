import re

import pytest
from solution import pass_matrix


def cells(runs):
    header, _, *body = pass_matrix(runs).strip().splitlines()
    return [
        [cell.strip() for cell in re.split(r"(?<!\\)\|", row.strip().strip("|"))]
        for row in [header, *body]
    ]


def results(suite, platform, passed, total):
    return [(suite, platform, index < passed) for index in range(total)]


def test_no_runs():
    assert cells([]) == [["Suite", "All"]]


@pytest.mark.parametrize(
    ("passed", "total", "text"),
    [
        (0, 3, "0%"),
        (3, 3, "100%"),
        (1, 3, "33%"),
        (2, 3, "67%"),
        (1, 8, "13%"),
        (29, 200, "15%"),
        (1, 200, "1%"),
        (1, 201, "<1%"),
        (199, 200, ">99%"),
        (198, 199, "99%"),
    ],
)
def test_rates(passed, total, text):
    assert cells(results("s", "p", passed, total))[1] == ["s", text, text]


def test_order_uses_exact_pooled_rates():
    runs = (
        results("b", "z", 1, 1)
        + results("b", "y", 1, 5)
        + results("a", "y", 1, 3)
        + results("c", "z", 33, 100)
    )
    assert cells(runs) == [
        ["Suite", "z", "y", "All"],
        ["c", "33%", "-", "33%"],
        ["a", "-", "33%", "33%"],
        ["b", "100%", "20%", "33%"],
    ]


def test_awkward_names():
    assert cells(
        [("a|b", "All", True), ("a|b", "x|y", False), ("ac", "All", True), ("ac", "All", False)]
    ) == [
        ["Suite", "All", "x\\|y", "All"],
        ["ac", "50%", "-", "50%"],
        ["a\\|b", "100%", "0%", "50%"],
    ]
