from solution import Machine

INITIAL = {"a": "a.b", "a.b": "a.b.c", "ab": "ab.x"}


def test_bubbles_up_two_levels_and_descends_again():
    machine = Machine(INITIAL, {("a", "go"): "z", ("z", "go"): "a"}, "a")
    assert machine.state == "a.b.c"
    assert machine.send("go") == ["exit a.b.c", "exit a.b", "exit a", "enter z"]
    assert machine.send("go") == ["exit z", "enter a", "enter a.b", "enter a.b.c"]
    assert machine.state == "a.b.c"


def test_innermost_wins():
    machine = Machine(INITIAL, {("a", "go"): "z", ("a.b", "go"): "a.e"}, "a")
    assert machine.send("go") == ["exit a.b.c", "exit a.b", "enter a.e"]


def test_unhandled():
    machine = Machine(INITIAL, {("a.b", "go"): "z"}, "a.e")
    assert machine.send("go") == []
    assert machine.state == "a.e"
