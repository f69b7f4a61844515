# A gap in the data ends the run only if the alert was on.
from math import inf, isnan


def alert_events(
    samples: list[tuple[int, float | None]],
    high: float,
    low: float,
    hold: int,
    stale: int,
    cooldown: int,
) -> list[tuple[int, str]]:
    values = {time: value for time, value in samples if value is not None and not isnan(value)}
    events = []
    firing = False
    run = None
    previous = quiet_until = -inf
    for time, value in sorted(values.items()):
        if time - previous > stale and firing:
            run = None
            events.append((int(previous) + stale, "stale"))
            firing = False
        previous = time
        side = "high" if value > high else "low" if value < low else "between"
        if side != run:
            run, since = side, time
        if time - since < hold:
            continue
        if firing and run == "low":
            events.append((time, "resolve"))
            firing = False
            quiet_until = time + cooldown
        elif not firing and run == "high" and time >= quiet_until:
            events.append((time, "fire"))
            firing = True
    return events
