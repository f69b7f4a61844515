"""Each task's own figures under one condition: what comparisons pair."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from codetrial.core.plans import Condition, Run, SuiteEntry, TaskEntry
from codetrial.engine import robustness
from codetrial.engine.metrics import measures_of, metrics_of
from codetrial.engine.tallies import TaskTally
from codetrial.store.groups import Group, groups
from codetrial.store.store import Store

COST, TOKENS, LATENCY = "cost_usd", "tokens", "latency_seconds"


@dataclass(slots=True)
class TaskSheet:
    """Only attempts with a verdict count."""

    entry: TaskEntry
    tally: TaskTally
    inputs: robustness.InputTally | None
    asked: int = 0
    spent: dict[str, float | None] = field(default_factory=dict)

    def add(self, group: Group) -> None:
        assert group.outcome.verdict
        self.tally.add(group.outcome, group.outcome.verdict, group.count)
        if self.inputs:
            for _ in range(group.count):
                self.inputs.add(group.outcome)
        self.asked += group.asked
        amounts = {COST: group.cost_usd, TOKENS: group.tokens, LATENCY: group.latency_seconds}
        for name, amount in amounts.items():
            before = self.spent.get(name, 0.0)
            self.spent[name] = None if before is None or amount is None else before + amount

    def figures(self, ks: Sequence[int]) -> dict[str, float]:
        """Under the names that a run's metrics have."""
        metrics = metrics_of([self.tally], [k for k in ks if k <= self.tally.samples])
        metrics |= self.inputs.metrics() if self.inputs else {}
        # A relative drop is no mean over tasks, so it cannot be paired.
        values = {name: each.value for name, each in metrics.items() if "_drop@" not in name}
        if self.asked:
            values |= {name: each for name, each in self.spent.items() if each is not None}
            values[LATENCY] /= self.asked
        return values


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


@dataclass(eq=False)
class Side:
    """One condition of one run."""

    run: Run
    number: int
    sheets: list[Sheet]
    replies: list[str] = field(default_factory=list)
    model_versions: tuple[str, ...] = ()

    @property
    def condition(self) -> Condition:
        return self.run.plan.conditions[self.number]

    @property
    def name(self) -> str:
        return f"{self.run.id}:{self.number}" if self.run.plan.conditions[1:] else self.run.id


def sides_of(run: Run, store: Store) -> list[Side]:
    plan = run.plan
    sides = [Side(run, n, [Sheet(s) for s in plan.suites]) for n in range(len(plan.conditions))]
    on_inputs = robustness.GRADER in plan.grading.graders
    found: defaultdict[tuple[int, int], dict[int, TaskSheet]] = defaultdict(dict)
    for group in groups(store, run):
        attempt, verdict = group.outcome.attempt, group.outcome.verdict
        side, entry = sides[attempt.condition], plan.suites[attempt.suite].tasks[attempt.task]
        if verdict is None or entry.origin:
            continue
        sheet, tasks = side.sheets[attempt.suite], found[attempt.condition, attempt.suite]
        if verdict.status == "error":
            sheet.errors += group.count
            continue
        if attempt.task not in tasks:
            inputs = robustness.InputTally() if on_inputs else None
            tasks[attempt.task] = TaskSheet(entry, TaskTally(entry.family), inputs)
        tasks[attempt.task].add(group)
        sheet.shared |= verdict.integrity == "shared"
        side.replies += [each.reply for each in attempt.exchanges[:1]]
    for (condition, suite), tasks in found.items():
        sides[condition].sheets[suite].tasks = {t.entry.id: t for _, t in sorted(tasks.items())}
    for side in sides:
        side.model_versions = store.replies.model_versions(side.replies)
    return sides
