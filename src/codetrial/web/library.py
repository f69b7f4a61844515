"""The store as the server sees it. A run is surveyed again only when it has changed."""

import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

from codetrial.core.attempts import Outcome
from codetrial.core.errors import InputError
from codetrial.core.plans import Run
from codetrial.engine import reviews
from codetrial.engine.evidence import Archive
from codetrial.engine.run_list import Listed, listed_run
from codetrial.engine.surveys import Survey
from codetrial.reports.contents import Comparisons, compare_runs
from codetrial.store.store import Store

T = TypeVar("T")


class NotFound(InputError):
    """There is no such run, attempt or page."""


class Library:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.archive = Archive(store)
        self._kept: dict[object, tuple[object, Any]] = {}
        self._locks: dict[object, threading.Lock] = {}

    def runs(self) -> list[Run]:
        """Newest first."""
        return self._cached("runs", self.store.revision(), lambda: self.store.runs()[::-1])

    def run(self, name: str) -> Run:
        try:
            return self.store.find_run(name)
        except InputError as error:
            raise NotFound(str(error)) from None

    def attempt(self, name: str, position: int) -> tuple[Run, Outcome]:
        run = self.run(name)
        outcome = self.store.outcomes.at(run, position)
        if outcome is None:
            raise NotFound(f"run {run.id} has no attempt at position {position}.")
        return run, outcome

    def surveys(self, names: Sequence[str] = ()) -> list[Survey]:
        """Of every run, where none is named."""
        runs = {run.id: run for run in map(self.run, names)}.values() if names else self.runs()
        return [self._of_run("survey", run, Survey) for run in runs]

    def listed(self, run: Run) -> Listed:
        """Quicker than a survey."""
        return self._of_run("listed", run, listed_run)

    def compared(self, names: Sequence[str]) -> Comparisons:
        """Only the latest is kept."""
        stamp = (tuple(names), self.store.revision())
        return self._cached("compared", stamp, lambda: compare_runs(names, self.store))

    def standings(self) -> reviews.Standings:
        stamp = self.store.journal.count(reviews.KIND)
        return self._cached("standings", stamp, lambda: reviews.standings(self.store))

    def _of_run(self, kind: str, run: Run, make: Callable[[Run, Store], T]) -> T:
        store = self.store
        stamp = self._cached(run.id, store.revision(), lambda: store.revision(run.id))
        return self._cached((kind, run.id), stamp, lambda: make(run, store))

    def _cached(self, key: object, stamp: object, make: Callable[[], T]) -> T:
        """Requests that want the same thing wait for one of them to make it."""
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._kept or self._kept[key][0] != stamp:
                self._kept[key] = stamp, make()
            return cast(T, self._kept[key][1])
