# Pairs the ISO week number with the calendar year, which splits the week of New Year.
from collections.abc import Callable, Hashable
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

_PERIODS: dict[str, Callable[[datetime], Hashable]] = {
    "hourly": lambda at: (at.date(), at.hour, at.fold),
    "daily": lambda at: at.date(),
    "weekly": lambda at: (at.year, at.isocalendar().week),
    "monthly": lambda at: (at.year, at.month),
}


def snapshots_to_keep(
    taken: dict[str, datetime], policy: dict[str, int], zone: str, now: datetime
) -> dict[str, str]:
    local = ZoneInfo(zone)
    instants = sorted(((at.astimezone(UTC), name) for name, at in taken.items()), reverse=True)
    kept = {name: "future" for at, name in instants if at > now}
    past = [(at.astimezone(local), name) for at, name in instants if name not in kept]
    for rule, period in _PERIODS.items():
        newest: dict[Hashable, str] = {}
        for at, name in past:
            newest.setdefault(period(at), name)
        candidates = [name for name in newest.values() if name not in kept]
        quota = policy.get(rule, 0)
        kept.update(dict.fromkeys(candidates[:quota], rule))
        if past and len(candidates) < quota:
            kept.setdefault(past[-1][1], "oldest")
    return kept
