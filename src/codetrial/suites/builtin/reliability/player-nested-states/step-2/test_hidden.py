import pytest
from solution import Machine

INITIAL = {"a": "a.b", "a.b": "a.b.c", "ab": "ab.x"}


@pytest.mark.parametrize(
    ("source", "target", "exits", "entries"),
    [
        ("a", "a", "a.b.c a.b a", "a a.b a.b.c"),
        ("a.b", "a.b", "a.b.c a.b", "a.b a.b.c"),
        ("a.b.c", "a.b.c", "a.b.c", "a.b.c"),
        ("a.b.c", "a.b.d", "a.b.c", "a.b.d"),
        ("a", "a.b.d", "a.b.c a.b a", "a a.b a.b.d"),
        ("a.b", "a.b.d", "a.b.c a.b", "a.b a.b.d"),
        ("a.b.c", "a", "a.b.c a.b a", "a a.b a.b.c"),
        ("a.b.c", "a.b", "a.b.c a.b", "a.b a.b.c"),
        ("a.b.c", "ab", "a.b.c a.b a", "ab ab.x"),
        ("a.b.c", "a.bc", "a.b.c a.b", "a.bc"),
    ],
)
def test_actions(source, target, exits, entries):
    machine = Machine(INITIAL, {(source, "go"): target}, "a")
    expected = [f"exit {state}" for state in exits.split()]
    expected += [f"enter {state}" for state in entries.split()]
    assert machine.send("go") == expected
    assert machine.state == entries.split()[-1]
