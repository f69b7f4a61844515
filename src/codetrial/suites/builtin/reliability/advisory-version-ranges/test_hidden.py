import pytest
from solution import still_affected


def test_nothing_left():
    assert still_affected([], ["[1,2]"]) == []
    assert still_affected(["[1,2]"], ["(,)"]) == []


@pytest.mark.parametrize("empty", ["[2,1]", "[1,1)", "(1,1.0]", "(1,1)", "(,0)", "[1.10,1.9]"])
def test_empty_ranges(empty):
    assert still_affected([empty], []) == []
    assert still_affected(["[0,5]"], [empty]) == ["[0,5]"]


def test_touching_ranges():
    assert still_affected(["[2.0,3)", "[1,2)"], []) == ["[1,3)"]
    assert still_affected(["(1,2]", "(2,3]"], []) == ["(1,3]"]
    assert still_affected(["(1,2)", "(2,3)"], []) == ["(1,2)", "(2,3)"]
    assert still_affected(["(1,2)", "(2,3)", "[2]"], []) == ["(1,3)"]


def test_neighbouring_numbers_do_not_touch():
    assert still_affected(["[1,2]", "[3,4]"], []) == ["[1,2]", "[3,4]"]


def test_nested_and_repeated():
    assert still_affected(["[1,9]", "[2,3]", "[1,9]"], ["[4,7]", "[5,6]"]) == ["[1,4)", "(7,9]"]


def test_single_versions():
    assert still_affected(["[1,3]"], ["(1,3)"]) == ["[1]", "[3]"]
    assert still_affected(["[1,3]"], ["[2.0]"]) == ["[1,2)", "(2,3]"]
    assert still_affected(["[1.0,1.0.0]"], []) == ["[1]"]


def test_no_limits():
    assert still_affected(["(,)"], []) == ["[0,)"]
    assert still_affected(["(,)"], ["[0.0]"]) == ["(0,)"]
    assert still_affected(["(,2]"], ["(0,)"]) == ["[0]"]
    assert still_affected(["[1,)"], ["[99999999999999999999.1,)"]) == ["[1,99999999999999999999.1)"]


def test_spelling():
    assert still_affected(["[00.09.0,0.10.0.0]", "[1.0.1,10.0)"], []) == [
        "[0.9,0.10]",
        "[1.0.1,10)",
    ]


def test_many_ranges():
    affected = [f"[{n},{n}.5]" for n in range(10_000)]
    patched = [f"({n}.2,{n}.7)" for n in reversed(range(10_000))]
    assert still_affected(affected, patched) == [f"[{n},{n}.2]" for n in range(10_000)]
