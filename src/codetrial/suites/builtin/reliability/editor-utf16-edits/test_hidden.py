import pytest
from solution import apply_edits

FACE = "\U0001f600"


def insert(line, column, new="|"):
    return (line, column), (line, column), new


def replace(start, end, new):
    return (0, start), (0, end), new


def test_empty():
    assert apply_edits("a\r\n", []) == "a\r\n"
    assert apply_edits("", [insert(0, 0)]) == "|"


def test_line_endings():
    assert (
        apply_edits("a\r\nb\rc\n\rd", [insert(n, 0, str(n)) for n in range(5)])
        == "0a\r\n1b\r2c\n3\r4d"
    )
    assert apply_edits("a\x0cb\u2028c\nd", [insert(1, 0)]) == "a\x0cb\u2028c\n|d"


@pytest.mark.parametrize("column", [2, 3, 4, 10**12])
def test_column_past_the_end(column):
    assert apply_edits("ab\r\ncd", [insert(0, column)]) == "ab|\r\ncd"


@pytest.mark.parametrize("line", [1, 2, 3, 10**12])
def test_line_past_the_end(line):
    assert apply_edits("ab", [insert(line, 0)]) == "ab|"
    assert apply_edits("ab\n", [insert(line, 0)]) == "ab\n|"


def test_surrogate_pairs():
    assert apply_edits(f"a{FACE}b", [insert(0, 2)]) == f"a|{FACE}b"
    assert apply_edits(f"a{FACE}b", [insert(0, 3)]) == f"a{FACE}|b"
    assert apply_edits("\uffff\U00010000b", [insert(0, 1), insert(0, 3)]) == "\uffff|\U00010000|b"


def test_across_lines():
    assert apply_edits("ab\r\ncd\nef", [((0, 1), (2, 1), "")]) == "af"


def test_order_at_one_place():
    edits = [replace(1, 2, "R"), insert(0, 1, "z"), insert(0, 1, "y"), replace(0, 1, "L")]
    assert apply_edits("abc", edits) == "LzyRc"


def test_rules_apply_to_resolved_places():
    assert apply_edits("ab", [insert(0, 9, "z"), insert(0, 2, "y"), replace(7, 5, "x")]) == "abzyx"
    assert apply_edits(FACE, [replace(0, 1, "z"), replace(0, 1, "y")]) == "zy" + FACE


def test_conflicts():
    with pytest.raises(ValueError):
        apply_edits("abcd", [replace(2, 1, "")])
    with pytest.raises(ValueError):
        apply_edits("abcd", [replace(1, 3, ""), replace(0, 2, "")])
    with pytest.raises(ValueError):
        apply_edits("abcd", [replace(1, 2, "x"), replace(1, 2, "x")])
    with pytest.raises(ValueError):
        apply_edits("abcd", [insert(0, 1), replace(0, 2, "")])


def test_one_huge_line():
    edits = [replace(7 * n + 2, 7 * n + 3, "__") for n in reversed(range(30_000))]
    assert apply_edits(f"{FACE}abcde" * 30_000, edits) == f"{FACE}__bcde" * 30_000
