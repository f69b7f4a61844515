from collections import Counter
from collections.abc import Callable


class Cache:
    def __init__(self, capacity: int, on_evict: Callable[[str, object], object]) -> None:
        self._capacity = capacity
        self._on_evict = on_evict
        self._values: dict[str, object] = {}
        self._weights: dict[str, int] = {}
        self._pins: Counter[str] = Counter()

    def get(self, key: str, default: object = None) -> object:
        if key not in self._values:
            return default
        self._values[key] = self._values.pop(key)
        return self._values[key]

    def put(self, key: str, value: object, weight: int = 1) -> bool:
        others = [other for other in self._values if other != key]
        total = weight + sum(self._weights[other] for other in others)
        victims = []
        for other in others:
            if total > self._capacity and not self._pins[other]:
                victims.append(other)
                total -= self._weights[other]
        if total > self._capacity:
            return False
        self._values[key] = value
        self._weights[key] = weight
        evicted = [(victim, self._values.pop(victim)) for victim in victims]
        self._weights = {name: self._weights[name] for name in self._values}
        for victim, old in evicted:
            self._on_evict(victim, old)
        return True

    def pin(self, key: str) -> None:
        if key not in self._values:
            raise KeyError(key)
        self._pins[key] += 1

    def unpin(self, key: str) -> None:
        if key not in self._values:
            raise KeyError(key)
        if not self._pins[key]:
            raise ValueError(f"{key} is not pinned")
        self._pins[key] -= 1

    def order(self) -> list[str]:
        return list(self._values)
