from collections.abc import Callable


class Cache:
    def __init__(self, capacity: int, on_evict: Callable[[str, object], object]) -> None:
        self._capacity = capacity
        self._on_evict = on_evict
        self._values: dict[str, object] = {}

    def get(self, key: str, default: object = None) -> object:
        if key not in self._values:
            return default
        self._values[key] = self._values.pop(key)
        return self._values[key]

    def put(self, key: str, value: object) -> bool:
        if self._capacity < 1:
            return False
        self._values[key] = value
        if len(self._values) > self._capacity:
            oldest = next(iter(self._values))
            self._on_evict(oldest, self._values.pop(oldest))
        return True

    def order(self) -> list[str]:
        return list(self._values)
