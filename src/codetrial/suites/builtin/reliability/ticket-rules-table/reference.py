Table = dict[tuple[str, str], tuple[str, bool]]

STATES = ("new", "open", "waiting", "solved", "closed")
TRANSITIONS: Table = {
    ("new", "assign"): ("open", True),
    ("new", "reply"): ("new", False),
    ("new", "spam"): ("closed", False),
    ("new", "timeout"): ("new", True),
    ("open", "ask"): ("waiting", True),
    ("open", "assign"): ("open", True),
    ("open", "reply"): ("open", False),
    ("open", "solve"): ("solved", True),
    ("open", "spam"): ("closed", False),
    ("waiting", "ask"): ("closed", True),
    ("waiting", "assign"): ("waiting", True),
    ("waiting", "reply"): ("open", False),
    ("waiting", "solve"): ("solved", False),
    ("waiting", "spam"): ("closed", False),
    ("waiting", "timeout"): ("solved", False),
    ("solved", "ask"): ("closed", True),
    ("solved", "reply"): ("open", True),
    ("solved", "solve"): ("solved", False),
    ("solved", "timeout"): ("closed", False),
    ("closed", "reply"): ("new", True),
    ("closed", "spam"): ("closed", False),
}


def advance(state: str, event: str, table: Table = TRANSITIONS) -> tuple[str, bool]:
    try:
        return table[state, event]
    except KeyError:
        raise ValueError(f"cannot {event} a ticket that is {state}") from None


def events_for(state: str, table: Table = TRANSITIONS) -> list[str]:
    return sorted(event for _, event in filter(lambda pair: pair[0] == state, table))
