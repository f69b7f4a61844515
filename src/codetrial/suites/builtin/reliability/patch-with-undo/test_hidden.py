import pytest
from solution import apply_edits, apply_with_undo


@pytest.mark.parametrize(
    ("text", "edits", "new_text", "undo"),
    [
        ("abc", [], "abc", []),
        ("abc", [(1, 2, "b")], "abc", []),
        ("", [(0, 0, "x")], "x", [(0, 1, "")]),
        ("aa", [(0, 2, "aaa")], "aaa", [(2, 3, "")]),
        ("abab", [(0, 4, "ab")], "ab", [(2, 2, "ab")]),
        ("abcdef", [(4, 5, "XY"), (0, 2, "")], "cdXYf", [(0, 0, "ab"), (2, 4, "e")]),
        ("abcd", [(2, 3, "Y"), (0, 1, ""), (1, 2, "X")], "XYd", [(0, 2, "abc")]),
        ("abc", [(0, 1, ""), (1, 1, "a")], "abc", []),
        ("ab", [(1, 1, "z"), (1, 1, "y"), (1, 2, "x")], "azyx", [(1, 4, "b")]),
        ("abc", [(0, 1, "X"), (1, 2, "b"), (2, 3, "Y")], "XbY", [(0, 3, "abc")]),
        ("abcde", [(0, 1, "X"), (2, 3, "Y"), (3, 4, "Z")], "XbYZe", [(0, 1, "a"), (2, 4, "cd")]),
        ("abcd", [(-1, 99, "X"), (-99, 1, "")], "bcX", [(0, 0, "a"), (2, 3, "d")]),
        ("abcd", [(3, 1, "X")], "abcXd", [(3, 4, "")]),
        ("ab", [(9, 9, "x"), (5, 5, "y")], "abxy", [(2, 4, "")]),
        ("abcde", [(0, 5, "XYcde")], "XYcde", [(0, 2, "ab")]),
        ("-abcd-", [(1, 5, "aXd")], "-aXd-", [(2, 3, "bc")]),
    ],
)
def test_edits(text, edits, new_text, undo):
    assert apply_edits(text, edits) == new_text
    assert apply_with_undo(text, edits) == (new_text, undo)
    assert apply_edits(new_text, undo) == text


@pytest.mark.parametrize(
    "edits",
    [
        [(0, 2, "x"), (1, 3, "y")],
        [(1, 2, "x"), (1, 1, "y")],
        [(0, 3, "abc"), (1, 1, "")],
        [(0, 1, ""), (2, 4, ""), (-1, 4, "")],
    ],
)
def test_overlap(edits):
    for function in (apply_edits, apply_with_undo):
        with pytest.raises(ValueError):
            function("abcd", edits)
