"""All that the report and the browser show of a run, short of prompts, replies and code."""

import sys
from collections.abc import Sequence
from functools import cached_property, partial
from typing import NamedTuple

from msgspec.structs import replace

from codetrial.core.attempts import Outcome
from codetrial.core.plans import Run
from codetrial.core.records import Record
from codetrial.core.results import Estimate
from codetrial.core.text import printable
from codetrial.engine.summary import figures_of, summary_of, with_pass_at_1
from codetrial.engine.tallies import Count, failure_kind, looks_right
from codetrial.stats import intervals
from codetrial.stats.estimators import pass_all_k, pass_at_k
from codetrial.store.groups import places
from codetrial.store.store import Store

UNFINISHED = "unfinished"
DETAIL_LENGTH = 160
_EVERY_K_UP_TO = 10
_ROUND_KS = (1, 1.5, 2, 3, 5, 7)


class Line(Record, gc=False):
    """One attempt in a list. A server holds hundreds of thousands, and filters them all."""

    run: str
    position: int
    result: int
    """Which of the summary's results it counts toward."""
    task_id: str
    family: str
    variant: bool
    sample: int
    status: str
    """`pass`, `error`, `unfinished`, or the kind of failure."""
    passed: bool | None
    detail: str
    looks_right: bool
    findings: int
    answer: str

    @property
    def key(self) -> tuple[str, int, str]:
        """What its reviews are found by."""
        return self.run, self.position, self.answer

    @property
    def misleads(self) -> bool:
        return self.looks_right and self.passed is False


class CurvePoint(NamedTuple):
    k: int
    any_passes: Estimate
    all_pass: Estimate


class Survey:
    """Its lines are read when they are first wanted, so the store must stay open."""

    def __init__(self, run: Run, store: Store) -> None:
        self.run, self._store = run, store
        self.imported = store.is_imported(run.id)
        figures = figures_of(with_pass_at_1(run), store)
        self.summary = summary_of(run, figures, store)
        self.counts = figures.counts
        self.curves = tuple(curve(list(each.values())) for each in self.counts)
        self._found: dict[int, Line | None] = {}

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        return tuple(
            replace(like, position=place.position, sample=place.sample, answer=place.answer)
            for place, like in places(self._store, self.run, partial(line_of, self.run))
        )

    def line_at(self, position: int) -> Line | None:
        if position not in self._found:
            outcome = self._store.outcomes.at(self.run, position)
            self._found[position] = line_of(self.run, outcome) if outcome else None
        return self._found[position]


def line_of(run: Run, outcome: Outcome) -> Line:
    attempt, verdict = outcome.attempt, outcome.verdict
    task = run.plan.suites[attempt.suite].tasks[attempt.task]
    status, detail = UNFINISHED, ""
    if verdict:
        status = failure_kind(verdict) if outcome.passed is False else str(verdict.status)
        detail = " ".join(verdict.detail[: 2 * DETAIL_LENGTH].split())[:DETAIL_LENGTH]
    return Line(
        run=run.id,
        position=attempt.position,
        result=attempt.suite * len(run.plan.conditions) + attempt.condition,
        task_id=task.id,
        family=task.family,
        variant=bool(task.origin),
        sample=attempt.sample,
        status=sys.intern(status),
        passed=outcome.passed,
        detail=sys.intern(printable(detail)),
        looks_right=verdict is not None and looks_right(verdict),
        findings=sum(f.severity != "low" for g in outcome.grades.values() for f in g.findings),
        answer=attempt.answer,
    )


def curve(counts: Sequence[Count]) -> tuple[CurvePoint, ...]:
    """Up to the fewest samples that any task has: past that, the estimates are not defined."""
    most = min((count.samples for count in counts), default=0)
    ks = {*range(1, _EVERY_K_UP_TO + 1), most}
    ks |= {int(step * 10**power) for power in range(1, len(str(most))) for step in _ROUND_KS}
    return tuple(
        CurvePoint(
            k,
            intervals.rate([pass_at_k(c.samples, c.passes, k) for c in counts]),
            intervals.rate([pass_all_k(c.samples, c.passes, k) for c in counts]),
        )
        for k in sorted(ks)
        if 1 <= k <= most
    )
