import math
from heapq import heappop, heappush


def sessions(events, gap, lateness):
    pending, times_of, begun = [], {}, {}

    def settle(floor):
        """No event that is still to come has a time below `floor`."""
        while pending and pending[0][0] <= floor:
            time, _, user, kind = pending[0]
            times = times_of[user]
            goes_on = kind == "click" and min(times[1:3], default=math.inf) <= min(
                time + gap, floor
            )
            if kind == "click" and not goes_on and time + gap >= floor:
                return
            heappop(pending)
            heappop(times)
            first, count = begun.pop(user, (time, 0))
            if goes_on:
                begun[user] = (first, count + 1)
            else:
                yield user, first, time, count + 1

    floor = -math.inf
    for arrival, (time, user, kind) in enumerate(events):
        if time >= floor:
            floor = max(floor, time - lateness)
            heappush(pending, (time, arrival, user, kind))
            heappush(times_of.setdefault(user, []), time)
            yield from settle(floor)
    yield from settle(math.inf)
