# Stops counting refused requests, which the old code counted.
class Throttle:
    def __init__(self, limit: int = 3, window: float = 10) -> None:
        self._limit = limit
        self._window = window
        self.reset()

    def allow(self, user: str, now: float) -> bool:
        self._latest = max(self._latest, now)
        key = user.lower()
        hits = [hit for hit in self._hits.get(key, []) if self._latest - hit <= self._window]
        self._hits[key] = [*hits, self._latest] if len(hits) < self._limit else hits
        return len(hits) < self._limit

    def reset(self, user: str | None = None) -> None:
        if user:
            self._hits.pop(user, None)
        else:
            self._hits: dict[str, list[float]] = {}
            self._latest = 0.0


_default = Throttle()
allow = _default.allow
reset = _default.reset
