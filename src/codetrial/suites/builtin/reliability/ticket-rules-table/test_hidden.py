import pytest
from solution import TRANSITIONS, advance, events_for

EVENTS = ["ask", "assign", "reply", "solve", "spam", "timeout"]
# One cell for each event: "-" is refused, and "!" notifies.
GRID = {
    "new": "- open! new - closed new!",
    "open": "waiting! open! open solved! closed -",
    "waiting": "closed! waiting! open solved closed solved",
    "solved": "closed! - open! solved - closed",
    "closed": "- - new! - closed -",
    "lost": "- - - - - -",
}
EXPECTED = {
    (state, event): (cell.rstrip("!"), cell.endswith("!"))
    for state, row in GRID.items()
    for event, cell in zip(EVENTS, row.split(), strict=True)
    if cell != "-"
}


def test_table():
    assert dict(TRANSITIONS) == EXPECTED


@pytest.mark.parametrize("state", GRID)
def test_advance(state):
    for event in [*EVENTS, "dance"]:
        if (state, event) in EXPECTED:
            assert advance(state, event) == EXPECTED[state, event]
        else:
            with pytest.raises(ValueError, match=f"^cannot {event} a ticket that is {state}$"):
                advance(state, event)
    assert events_for(state) == [event for event in EVENTS if (state, event) in EXPECTED]


def test_another_table():
    table = {("draft", "send"): ("sent", True), ("draft", "drop"): ("gone", False)}
    assert advance("draft", "send", table) == ("sent", True)
    assert events_for("draft", table) == ["drop", "send"]
    assert events_for("new", {}) == []
    with pytest.raises(ValueError):
        advance("new", "assign", table={})
