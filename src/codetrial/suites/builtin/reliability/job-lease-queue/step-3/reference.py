import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count


@dataclass
class Entry:
    job: object
    tries: int = 0
    hidden_until: float = -math.inf
    receipt: int | None = None


class JobQueue:
    def __init__(self, lease: float, max_tries: int, clock: Callable[[], float]) -> None:
        self._lease = lease
        self._max_tries = max_tries
        self._clock = clock
        self._receipts = count()
        self._entries: list[Entry] = []

    def _is_leased(self, entry: Entry) -> bool:
        return self._clock() < entry.hidden_until

    def put(self, job: object) -> None:
        self._entries.append(Entry(job))

    def take(self) -> tuple[int, object] | None:
        for entry in self._entries:
            if entry.tries < self._max_tries and not self._is_leased(entry):
                entry.tries += 1
                entry.hidden_until = self._clock() + self._lease
                entry.receipt = next(self._receipts)
                return entry.receipt, entry.job
        return None

    def ack(self, receipt: int) -> bool:
        for entry in self._entries:
            if entry.receipt == receipt and self._is_leased(entry):
                self._entries.remove(entry)
                return True
        return False

    def dead(self) -> list[object]:
        spent = [entry for entry in self._entries if entry.tries == self._max_tries]
        return [entry.job for entry in spent if not self._is_leased(entry)]
