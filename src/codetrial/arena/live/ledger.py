"""Battles, votes and spending in the store, so that a killed server loses none of them."""

from collections.abc import Iterator
from typing import Any

from codetrial.arena import votes
from codetrial.arena.live.matches import Match, to_battle
from codetrial.arena.records import to_record
from codetrial.core.records import Record
from codetrial.store.store import Store

KIND = "battle"
"""Of the journal's entry for each change to a battle. Its subject is the battle's id."""


class _Change(Record):
    match: str
    """Its content hash: the history can be printed, and must not name the models."""
    usd: float = 0.0
    """A call's worst case before it is made, and the correction after."""


class Ledger:
    def __init__(self, store: Store) -> None:
        self._store, self._journal = store, store.journal
        self._spent_usd, self._counted = 0.0, 0

    def save(self, match: Match, usd: float = 0.0) -> None:
        with self._store.together(durable=True):
            self._journal.append(KIND, match.id, _Change(match=self._store.put(match), usd=usd))

    def load(self, battle: str) -> Match | None:
        changes = list(self._journal.entries(KIND, battle))
        return self._store.get(changes[-1].read(_Change).match, Match) if changes else None

    def spent_usd(self) -> float:
        """With calls under way, and calls that a crash cut off, at their worst. One at a time."""
        for entry in self._journal.entries(KIND, after=self._counted):
            self._spent_usd += entry.read(_Change).usd
            self._counted = entry.number
        return self._spent_usd

    def cast(self, battle: votes.Battle) -> None:
        """Durable when it returns. A second vote on one battle adds nothing."""
        self._journal.append(votes.KIND, battle.id, battle, once=battle.id)

    def vote_on(self, battle: str) -> votes.Battle | None:
        entry = self._journal.find(votes.KIND, battle)
        return entry.read(votes.Battle) if entry else None

    def records(self, *, unvoted: bool = False) -> Iterator[dict[str, Any]]:
        """In BigCodeArena's format, oldest first, and then any that have no vote."""
        for entry in self._journal.entries(votes.KIND):
            yield to_record(entry.read(votes.Battle))
        changes = self._journal.entries(KIND) if unvoted else ()
        for battle in dict.fromkeys(entry.subject for entry in changes):
            if not self._journal.find(votes.KIND, battle) and (match := self.load(battle)):
                yield to_record(to_battle(match, None, {}))
