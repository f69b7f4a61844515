# Takes no lock.
from collections.abc import Callable
from contextlib import nullcontext


class Quota:
    def __init__(self, limit: int, window: int, ttl: int, clock: Callable[[], int]) -> None:
        self._limit = limit
        self._window = window
        self._ttl = ttl
        self._clock = clock
        self._lock = nullcontext()
        self._holds: dict[str, tuple[int, int]] = {}
        self._charges: list[tuple[int, int]] = []

    def available(self) -> int:
        with self._lock:
            self._expire()
            return self._free()

    def reserve(self, key: str, amount: int) -> bool:
        with self._lock:
            now = self._expire()
            made, held = self._holds.get(key, (now, 0))
            if amount - held > self._free():
                return False
            self._holds[key] = made, amount
            return True

    def settle(self, key: str, spent: int) -> None:
        with self._lock:
            self._expire()
            made, _ = self._holds.pop(key)
            self._charges.append((made, spent))

    def _expire(self) -> int:
        now = self._clock()
        self._holds = {key: hold for key, hold in self._holds.items() if now - hold[0] < self._ttl}
        self._charges = [charge for charge in self._charges if now - charge[0] < self._window]
        return now

    def _free(self) -> int:
        used = sum(amount for _, amount in (*self._holds.values(), *self._charges))
        return max(self._limit - used, 0)
