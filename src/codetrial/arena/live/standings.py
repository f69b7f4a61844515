"""The arena's leaderboards."""

import threading

from codetrial.arena import votes
from codetrial.arena.ratings import leaderboard
from codetrial.core.leaderboards import Leaderboard
from codetrial.store.store import Store

_PAIRING_RESAMPLES = 100


class Standings:
    """Leaderboards of the store's votes, fitted again only when there are new ones."""

    def __init__(self, store: Store) -> None:
        self._journal = store.journal
        self._lock = threading.Lock()
        self._votes: list[votes.Vote] = []
        self._read = 0
        self._boards: dict[bool | None, Leaderboard] = {}
        self._last = Leaderboard()

    def board(self, *, style: bool = False) -> Leaderboard:
        with self._lock:
            self._catch_up()
            if style not in self._boards:
                self._boards[style] = leaderboard(self._votes, style=style)
            return self._boards[style]

    def for_pairing(self) -> Leaderboard:
        """A voter does not wait for another's fit: the last one is near enough."""
        if self._lock.acquire(blocking=False):
            try:
                self._catch_up()
                if None not in self._boards:
                    fitted = leaderboard(self._votes, by=(), resamples=_PAIRING_RESAMPLES)
                    self._boards[None] = self._last = fitted
            finally:
                self._lock.release()
        return self._last

    def _catch_up(self) -> None:
        for entry in self._journal.entries(votes.KIND, after=self._read):
            self._votes.append(entry.read(votes.Vote))
            self._read = entry.number
            self._boards.clear()
