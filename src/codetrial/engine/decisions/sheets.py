"""Each task's own figures under one condition: what comparisons pair."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from codetrial.core.plans import Condition, Run, SuiteEntry, TaskEntry
from codetrial.core.records import Record
from codetrial.engine import kept_results, robustness
from codetrial.engine.metrics import measures_of, metrics_of
from codetrial.engine.tallies import Mean, TaskTally
from codetrial.store.groups import Group, groups
from codetrial.store.store import Store

COST, TOKENS, LATENCY = "cost_usd", "tokens", "latency_seconds"
_KEPT = "sheets"


class TaskSheet(Record):
    """Only attempts with a verdict count."""

    entry: TaskEntry
    samples: int
    passes: int
    numbers: tuple[tuple[tuple[str, str], Mean], ...]
    """The items of a tally's, which JSON cannot hold as a mapping."""
    asked: bool
    others: dict[str, float]
    """Robustness, and what was spent, as far as they are known."""

    @property
    def tally(self) -> TaskTally:
        numbers = defaultdict(Mean, self.numbers)
        return TaskTally(
            self.entry.family, samples=self.samples, passes=self.passes, numbers=numbers
        )

    def figures(self, ks: Sequence[int]) -> dict[str, float]:
        """Under the names that a run's metrics have."""
        metrics = metrics_of([self.tally], [k for k in ks if k <= self.samples])
        values = {name: each.value for name, each in metrics.items()} | self.others
        # A relative drop is no mean over tasks, so it cannot be paired.
        return {name: value for name, value in values.items() if "_drop@" not in name}


@dataclass(eq=False)
class Sheet:
    """Of one suite. Changed prompts are no tasks, and are left out."""

    suite: SuiteEntry
    tasks: dict[str, TaskSheet] = field(default_factory=dict)
    errors: int = 0
    shared: bool = False

    @property
    def planned(self) -> list[TaskEntry]:
        return [task for task in self.suite.tasks if not task.origin]

    @property
    def measures(self) -> set[str]:
        """The figures that are not rates."""
        names = measures_of([task.tally for task in self.tasks.values()])
        return {name for name in names if not name.startswith("invalid_")} | {COST, TOKENS, LATENCY}


class _Counted(Record):
    sheets: list[Sheet]
    model_versions: tuple[str, ...]
    cached: bool
    """Whether replies came from the cache."""


@dataclass(eq=False)
class Side:
    """One condition of one run."""

    run: Run
    number: int
    sheets: list[Sheet]
    model_versions: tuple[str, ...]
    cached: bool

    @property
    def condition(self) -> Condition:
        return self.run.plan.conditions[self.number]

    @property
    def name(self) -> str:
        return f"{self.run.id}:{self.number}" if self.run.plan.conditions[1:] else self.run.id


def sides_of(run: Run, store: Store) -> list[Side]:
    counted = kept_results.recall(_KEPT, run, store, list[_Counted]) or _count(run, store)
    return [Side(run, n, c.sheets, c.model_versions, c.cached) for n, c in enumerate(counted)]


def keep_sheets(run: Run, store: Store) -> None:
    kept_results.keep(_KEPT, run, store, _count(run, store))


def _count(run: Run, store: Store) -> list[_Counted]:
    """For each condition."""
    plan = run.plan
    sheets = [[Sheet(suite) for suite in plan.suites] for _ in plan.conditions]
    replies: list[list[str]] = [[] for _ in plan.conditions]
    totals: dict[tuple[int, int, int], _Totals] = {}
    for group in groups(store, run):
        attempt, verdict = group.outcome.attempt, group.outcome.verdict
        entry = plan.suites[attempt.suite].tasks[attempt.task]
        sheet = sheets[attempt.condition][attempt.suite]
        if verdict is None or entry.origin:
            continue
        if verdict.status == "error":
            sheet.errors += group.count
            continue
        if (place := (attempt.condition, attempt.suite, attempt.task)) not in totals:
            totals[place] = _Totals(entry, on_inputs=robustness.GRADER in plan.grading.graders)
        totals[place].add(group)
        sheet.shared |= verdict.integrity == "shared"
        replies[attempt.condition] += [each.reply for each in attempt.exchanges[:1]]
    for (condition, suite, _), task in sorted(totals.items()):
        sheets[condition][suite].tasks[task.entry.id] = task.sheet()
    return [
        _Counted(
            sheets=each,
            model_versions=store.replies.model_versions(names),
            cached=plan.cache and not store.replies.are_own(names, run.id),
        )
        for each, names in zip(sheets, replies, strict=True)
    ]


class _Totals:
    def __init__(self, entry: TaskEntry, *, on_inputs: bool) -> None:
        self.entry, self._tally = entry, TaskTally(entry.family)
        self._inputs = robustness.InputTally() if on_inputs else None
        self._asked = 0
        self._spent: dict[str, float | None] = {}

    def add(self, group: Group) -> None:
        assert group.outcome.verdict
        self._tally.add(group.outcome, group.outcome.verdict, group.count)
        if self._inputs:
            self._inputs.add(group.outcome, group.count)
        self._asked += group.asked
        amounts = {COST: group.cost_usd, TOKENS: group.tokens, LATENCY: group.latency_seconds}
        for name, amount in amounts.items():
            before = self._spent.get(name, 0.0)
            self._spent[name] = None if before is None or amount is None else before + amount

    def sheet(self) -> TaskSheet:
        robust = self._inputs.metrics() if self._inputs else {}
        others = {name: each.value for name, each in robust.items()}
        if self._asked:
            others |= {name: each for name, each in self._spent.items() if each is not None}
            others[LATENCY] /= self._asked
        return TaskSheet(
            entry=self.entry,
            samples=self._tally.samples,
            passes=self._tally.passes,
            numbers=tuple(self._tally.numbers.items()),
            asked=bool(self._asked),
            others=others,
        )
