"""The rules, applied slowly to a whole list."""

import random


def closed_sessions(events, gap, lateness):
    """Return each session with the kind of its last event."""
    kept = []
    for event in events:
        if all(event[0] >= other[0] - lateness for other in kept):
            kept.append(event)
    groups, latest = [], {}
    for place, (time, user, kind) in enumerate(sorted(kept, key=lambda event: event[0])):
        group = latest.get(user)
        if not group or group[-1][3] == "logout" or time - group[-1][1] > gap:
            group = latest[user] = []
            groups.append(group)
        group.append((place, time, user, kind))
    groups.sort(key=lambda group: group[-1])
    return [((g[0][2], g[0][1], g[-1][1], len(g)), g[-1][3]) for g in groups]


def certain(events, gap, lateness):
    """Count the leading sessions that no further event can change or get ahead of."""
    floor = max(event[0] for event in events) - lateness
    count = 0
    for (_, _, last, _), kind in closed_sessions(events, gap, lateness):
        if not (last <= floor if kind == "logout" else last + gap < floor):
            break
        count += 1
    return count


def streams(count):
    rng = random.Random(4)
    for _ in range(count):
        events = [
            (
                step - 6 + rng.randint(-3, 3),
                rng.choice("abc"),
                rng.choice(["click"] * 2 + ["logout"]),
            )
            for step in range(rng.randint(0, 14))
        ]
        yield events, rng.randint(1, 7), rng.randint(0, 4)
