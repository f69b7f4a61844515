LIMIT = 3
WINDOW = 10
_hits: dict[str, list[float]] = {}
_latest = 0.0


def allow(user: str, now: float) -> bool:
    global _latest
    _latest = max(_latest, now)
    key = user.lower()
    _hits[key] = [hit for hit in _hits.get(key, []) if _latest - hit <= WINDOW]
    _hits[key].append(_latest)
    return len(_hits[key]) <= LIMIT


def reset(user: str | None = None) -> None:
    global _hits, _latest
    if user:
        _hits.pop(user, None)
    else:
        _hits = {}
        _latest = 0.0
