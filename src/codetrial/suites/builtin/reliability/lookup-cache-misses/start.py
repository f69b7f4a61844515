from collections import OrderedDict
from collections.abc import Callable


class LookupCache:
    def __init__(
        self, load: Callable[[str], object], size: int, ttl: float, clock: Callable[[], float]
    ) -> None:
        self._load = load
        self._size = size
        self._ttl = ttl
        self._clock = clock
        self._entries: OrderedDict[str, tuple[object, float]] = OrderedDict()

    def _is_fresh(self, key: str) -> bool:
        return key in self._entries and self._clock() < self._entries[key][1]

    def get(self, key: str) -> object:
        value = self._entries[key][0] if self._is_fresh(key) else None
        if value:
            self._entries.move_to_end(key)
            return value
        value = self._load(key)
        self._entries[key] = (value, self._clock() + self._ttl)
        self._trim()
        return value

    def _trim(self) -> None:
        for key in [key for key in self._entries if not self._is_fresh(key)]:
            del self._entries[key]
        if len(self._entries) > self._size:
            self._entries.popitem(last=False)
