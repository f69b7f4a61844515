from collections.abc import Callable


class TokenBucket:
    def __init__(self, capacity: float, rate: float, clock: Callable[[], float]) -> None:
        self._capacity = capacity
        self._rate = rate
        self._clock = clock
        self._tokens = capacity
        self._updated = clock()

    def _refill(self) -> None:
        now = self._clock()
        gained = (now - self._updated) * self._rate
        self._updated = now
        self._tokens += min(self._capacity, gained)

    def take(self, cost: float = 1) -> bool:
        self._refill()
        if self._tokens < cost:
            return False
        self._tokens -= cost
        return True

    def wait_time(self, cost: float = 1) -> float:
        self._refill()
        return max(0, cost - self._tokens) / self._rate
