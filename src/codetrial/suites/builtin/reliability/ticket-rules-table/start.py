STATES = ("new", "open", "waiting", "solved", "closed")


def advance(state: str, event: str) -> tuple[str, bool]:
    if state not in STATES:
        raise ValueError(f"cannot {event} a ticket that is {state}")
    if event == "spam" and state != "solved":
        return "closed", False
    if state == "closed":
        if event == "reply":
            return "new", True
    elif event == "reply":
        if state in ("waiting", "solved"):
            return "open", state == "solved"
        return state, False
    elif event == "assign" and state != "solved":
        return "open" if state == "new" else state, True
    elif state == "new":
        if event == "timeout":
            return state, True
    elif event == "solve" or (event == "timeout" and state == "waiting"):
        return "solved", state == "open"
    elif event == "ask" and state == "open":
        return "waiting", True
    elif event in ("timeout", "ask") and state != "open":
        return "closed", event == "ask"
    raise ValueError(f"cannot {event} a ticket that is {state}")
