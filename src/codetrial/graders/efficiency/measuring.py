"""Measures two programs on the same calls, from outside their processes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import msgspec

from codetrial.core.limits import Limits
from codetrial.core.records import Record, Tree
from codetrial.graders.efficiency.workload import Call
from codetrial.languages.python import programs
from codetrial.sandbox.jobs import Execution, Job, Sandbox

_RUN_SECONDS = 0.015
"""Rounds are repeated until they take this long, which is well above the noise of a start."""
_NOISE_SECONDS = 0.0005
_START_UP_SECONDS = 0.002
"""A first round may take this much longer than later ones before that is held against it."""
_LEAST_SHARE = 0.1
_MOST_ROUNDS = 1_000_000


class UnmeasurableError(Exception):
    """A run ended early, or gave other results than the reference's."""


class Cost(NamedTuple):
    seconds: float
    memory_bytes: int


class _Probe(Record):
    digests: list[str]
    changes_arguments: bool
    returns_iterators: bool
    keeps_state: bool
    imports: list[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Subject:
    """An answer or the reference, with what must be allowed for in running it."""

    sandbox: Sandbox
    tree: Tree
    main_file: str
    limits: Limits
    options: dict[str, object]
    imports: list[str] = field(default_factory=list)
    """Made in the empty run too, so that they cancel out."""
    copy: bool = False
    drain: bool = False
    reload: bool = False

    def probed(self, calls: Sequence[Call]) -> tuple["Subject", list[Call]]:
        """Itself, better known, and those of the calls that it gets right."""
        try:
            seen = msgspec.json.decode(self._run("probe", calls, 1).report, type=_Probe)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            raise UnmeasurableError from None
        known = replace(
            self,
            imports=self.imports + seen.imports,
            copy=self.copy or seen.changes_arguments,
            drain=self.drain or seen.returns_iterators,
            reload=self.reload or seen.keeps_state,
        )
        pairs = zip(calls, seen.digests, strict=False)
        return known, [call for call, digest in pairs if digest == call.digest.hex()]

    def overhead(self, calls: Sequence[Call], rounds: int = 1) -> Cost:
        return _cost(self._run("empty", calls, rounds if self.copy else 1))

    def gross(self, calls: Sequence[Call], rounds: int = 1) -> Cost:
        execution = self._run("timed", calls, rounds)
        if execution.report != b"".join(call.digest for call in calls):
            raise UnmeasurableError
        return _cost(execution)

    def once(self, calls: Sequence[Call]) -> Cost:
        """One round in a new process, where nothing can be remembered."""
        return _less(self.gross(calls), self.overhead(calls))

    def _run(self, mode: str, calls: Sequence[Call], rounds: int) -> Execution:
        payload = self.options | {
            "mode": mode,
            "files": self.tree,
            "main_file": self.main_file,
            "calls": [call.data for call in calls],
            "rounds": rounds,
            "imports": self.imports,
            "copy": self.copy,
            "drain": self.drain,
            "reload": self.reload,
        }
        job = Job(candidate=programs.program("timing.measuring", payload, self.limits))
        execution = self.sandbox.run(job)["candidate"]
        if execution.limit_hit or execution.exit_status != 0:
            raise UnmeasurableError
        return execution


def _cost(execution: Execution) -> Cost:
    return Cost(execution.cpu_seconds, execution.memory_bytes)


def _less(cost: Cost, overhead: Cost) -> Cost:
    seconds, memory = cost.seconds - overhead.seconds, cost.memory_bytes - overhead.memory_bytes
    return Cost(max(seconds, 0.0), max(memory, 0))


class _Stopwatch:
    """Knows how many rounds one subject needs for its time to stand out from the overhead."""

    def __init__(self, subject: Subject, calls: Sequence[Call]) -> None:
        self._subject, self._calls = subject, calls
        start = subject.overhead(calls).seconds
        self._rounds, self._first_rounds = 1, []
        spent = subject.gross(calls).seconds - start
        self._first_rounds.append(spent - start - _START_UP_SECONDS)
        wanted = max(_RUN_SECONDS, 2 * start)
        while spent < wanted and self._rounds < _MOST_ROUNDS:
            more = math.ceil(self._rounds * 1.3 * wanted / max(spent, _NOISE_SECONDS))
            self._rounds = min(more, _MOST_ROUNDS)
            spent = subject.gross(calls, self._rounds).seconds - start
        self._costs: list[Cost] = []

    def repeat(self) -> None:
        subject, calls = self._subject, self._calls
        overhead, gross = subject.overhead(calls, self._rounds), subject.gross(calls, self._rounds)
        seconds, memory = _less(gross, overhead)
        seconds = max(seconds, _LEAST_SHARE * gross.seconds) / self._rounds
        self._costs.append(Cost(seconds, memory))
        if self._rounds > 1 and min(self._first_rounds) > 2 * seconds:
            start = subject.overhead(calls).seconds
            first = subject.gross(calls).seconds
            self._first_rounds.append(first - 2 * start - _START_UP_SECONDS)

    def costs(self) -> list[Cost]:
        """Of one round. Later rounds count for no less than a first one that is always dear,
        so that neither a hidden cache nor work at import time makes the work vanish."""
        first = min(self._first_rounds)
        return [Cost(first, c.memory_bytes) if first > 2 * c.seconds else c for c in self._costs]


def side_by_side(
    answer: Subject, reference: Subject, calls: Sequence[Call], repeats: int
) -> list[tuple[Cost, Cost]]:
    """They take turns, and turns at going first, so that a change in load meets both."""
    copy, drain = answer.copy or reference.copy, answer.drain or reference.drain
    watches = [
        _Stopwatch(replace(each, copy=copy, drain=drain), calls) for each in (answer, reference)
    ]
    for number in range(repeats):
        for watch in watches[:: -1 if number % 2 else 1]:
            watch.repeat()
    return list(zip(watches[0].costs(), watches[1].costs(), strict=True))
