# Counts open sessions instead of distinct users.
from collections import Counter, defaultdict


def overages(sessions: list[tuple[str, int, int]], seats: int) -> list[tuple[int, int, int]]:
    changes = defaultdict(list)
    for user, start, end in sessions:
        if start < end:
            changes[start].append((user, 1))
            changes[end].append((user, -1))
    active: Counter[str] = Counter()
    periods = []
    since = None
    peak = 0
    for time in sorted(changes):
        for user, change in changes[time]:
            active[user] += change
            if not active[user]:
                del active[user]
        if active.total() > seats:
            if since is None:
                since = time
            peak = max(peak, active.total())
        elif since is not None:
            periods.append((since, time, peak))
            since, peak = None, 0
    return periods
