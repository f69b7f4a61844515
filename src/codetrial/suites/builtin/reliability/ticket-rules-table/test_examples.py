from solution import TRANSITIONS, advance, events_for


def test_assign():
    assert TRANSITIONS["new", "assign"] == advance("new", "assign") == ("open", True)
    assert events_for("closed") == ["reply", "spam"]
