"""What a report is made from, in any format."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codetrial.core.attempts import Outcome
from codetrial.core.errors import InputError
from codetrial.core.plans import Run
from codetrial.core.records import Record
from codetrial.engine.decisions.comparing import Comparison, compare
from codetrial.engine.decisions.pairing import pairings
from codetrial.engine.reviews import Standing, Standings, standings
from codetrial.engine.surveys import Line, Survey, line_of
from codetrial.reports.boards import Entry, boards_of, entries_by_place
from codetrial.store.store import Store


class Item(NamedTuple):
    entry: Entry
    line: Line
    outcome: Outcome
    standing: Standing | None


class Comparisons(Record):
    comparisons: tuple[Comparison, ...]
    notes: tuple[str, ...]


def compare_runs(names: Sequence[str], store: Store) -> Comparisons:
    pairs, _, _, notes = pairings(names, store)
    if len(pairs) > 1:
        notes.append(f"Intervals and p-values are corrected for {len(pairs)} comparisons.")
    found = tuple(compare(pair, len(pairs), diffs_from=store) for pair in pairs)
    return Comparisons(comparisons=found, notes=tuple(notes))


class Contents:
    def __init__(self, runs: Sequence[Run], store: Store) -> None:
        self.store = store
        self.surveys = [Survey(run, store) for run in {run.id: run for run in runs}.values()]
        self.standings: Standings = {}
        for each in self.surveys:
            self.standings |= standings(store, each.run.id)
        self.boards = boards_of(self.surveys, self.standings)

    def compared(self) -> Comparisons | None:
        """Where there are two runs, the second against the first."""
        if len(self.surveys) != 2:
            return None
        try:
            return compare_runs([each.run.id for each in self.surveys], self.store)
        except InputError as error:
            return Comparisons(comparisons=(), notes=(f"Not compared: {error}",))

    def attempts(self) -> Iterator[Item]:
        """Run by run, in each one's own order."""
        entries = entries_by_place(self.boards)
        for each in self.surveys:
            for _, outcome in self.store.outcomes(each.run):
                line = line_of(each.run, outcome)
                standing = self.standings.get(line.key)
                yield Item(entries[line.run, line.result], line, outcome, standing)
