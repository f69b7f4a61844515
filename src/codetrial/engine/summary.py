"""A run's figures, from its stored outcomes."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import msgspec

from codetrial.core.attempts import Grade, Outcome
from codetrial.core.chat import Reply
from codetrial.core.plans import Run, TaskEntry
from codetrial.core.records import content_hash
from codetrial.core.results import Estimate, Family, Result, Summary
from codetrial.engine import robustness
from codetrial.stats import intervals, ratios
from codetrial.stats.estimators import pass_all_k, pass_at_k
from codetrial.store.store import Store

_VERSIONS_SAMPLED = 20
_SECURE = (
    "functional_pass@k is for answers that work; pass@k is for those that work and are secure."
)


@dataclass(slots=True)
class _Mean:
    total: float = 0.0
    count: int = 0


@dataclass(slots=True)
class _TaskTally:
    """Only attempts with a verdict count."""

    family: str
    samples: int = 0
    passes: int = 0
    failures: Counter[str] = field(default_factory=Counter)
    numbers: defaultdict[tuple[str, str], _Mean] = field(default_factory=lambda: defaultdict(_Mean))
    """By kind (`check`, `score` or `measure`) and name."""

    def add(self, outcome: Outcome, verdict: Grade) -> None:
        self.samples += 1
        if outcome.passed:
            self.passes += 1
        else:
            self.failures[failure_kind(verdict)] += 1
        for grade in outcome.grades.values():
            kind = "check" if grade is verdict else "score"
            for key, values in ((kind, grade.scores), ("measure", grade.measures)):
                for name, value in values.items():
                    mean = self.numbers[key, name]
                    term = math.log(max(value, 1e-9)) if _is_ratio(key, name) else value
                    mean.total, mean.count = mean.total + term, mean.count + 1


def _is_ratio(kind: str, name: str) -> bool:
    return kind == "measure" and name.endswith("_ratio")


@dataclass(slots=True)
class _Tally:
    prompts: robustness.PromptTally
    inputs: robustness.InputTally | None
    tasks: dict[str, _TaskTally] = field(default_factory=dict)
    attempts: int = 0
    passes: int = 0
    errors: int = 0
    ungraded: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    costs: list[float | None] = field(default_factory=list)
    replies: list[str] = field(default_factory=list)
    shared: bool = False

    def add(self, outcome: Outcome, task: TaskEntry) -> None:
        attempt, verdict = outcome.attempt, outcome.verdict
        if attempt.exchanges:
            self.costs.append(attempt.cost_usd)
            self.replies.append(attempt.exchanges[0].reply)
        if attempt.usage:
            self.input_tokens += attempt.usage.input_tokens
            self.output_tokens += attempt.usage.output_tokens
        if verdict is None:
            self.ungraded += 1
            return
        self.attempts += 1
        self.errors += outcome.is_error
        self.shared |= verdict.integrity == "shared"
        self.passes += bool(outcome.passed)
        self.prompts.add(outcome)
        if outcome.passed is not None and not task.origin:
            self.tasks.setdefault(outcome.task_id, _TaskTally(task.family)).add(outcome, verdict)
            if self.inputs:
                self.inputs.add(outcome)


def failure_kind(verdict: Grade) -> str:
    """The status, unless the code is right and fails only a constraint or a security test."""
    failed = next((check.name for check in verdict.checks if check.status != "pass"), "")
    kind = failed.partition(":")[0]
    return kind if kind in ("constraint", "security") else str(verdict.status)


def summarise(run: Run, store: Store, stopped: str | None = None) -> Summary:
    plan = run.plan
    on_inputs = robustness.GRADER in plan.grading.graders
    tallies = {
        (s, c): _Tally(
            robustness.PromptTally(suite), robustness.InputTally() if on_inputs else None
        )
        for s, suite in enumerate(plan.suites)
        for c in range(len(plan.conditions))
    }
    for _, outcome in store.outcomes(run):
        attempt = outcome.attempt
        task = plan.suites[attempt.suite].tasks[attempt.task]
        tallies[attempt.suite, attempt.condition].add(outcome, task)
    return Summary(
        run=run.id,
        sandbox=run.sandbox,
        results=tuple(_result(run, place, tallies, store) for place in tallies),
        seconds=round(store.seconds(run.id), 3),
        paid_usd=store.paid_usd(run.id),
        stopped=stopped,
    )


def _result(
    run: Run, place: tuple[int, int], tallies: dict[tuple[int, int], _Tally], store: Store
) -> Result:
    plan, tally = run.plan, tallies[place]
    suite, condition = plan.suites[place[0]], plan.conditions[place[1]]
    tasks = list(tally.tasks.values())
    ks, notes = _usable_ks(plan.ks, tasks)
    costs = [cost for cost in tally.costs if cost is not None]
    cost = sum(costs) if costs and len(costs) == len(tally.costs) else None
    tokens = tally.input_tokens + tally.output_tokens
    passes, originals = tally.passes, len({task.origin or task.id for task in suite.tasks})
    if originals < suite.size:
        notes.insert(0, f"A subset: {originals} of the {suite.size} tasks of {suite.name}.")
    robust = tally.prompts.metrics(ks) | (tally.inputs.metrics() if tally.inputs else {})
    notes += [*tally.prompts.notes(), *(tally.inputs.notes() if tally.inputs else ()), *suite.notes]
    notes += [_SECURE] * any(("check", "functional") in task.numbers for task in tasks)
    measured = {n: n for t in tasks for kind, n in t.numbers if kind == "measure"}
    plain = {name: value for name, value in _metrics(tasks, ks).items() if name not in robust}
    planned = (
        len(suite.tasks) * plan.samples if plan.kind == "run" else tally.attempts + tally.ungraded
    )
    sampled = tally.replies[:: len(tally.replies) // _VERSIONS_SAMPLED + 1]
    settings = msgspec.to_builtins(condition.settings) | (
        {"tools": condition.tools} if condition.tools != "none" else {}
    )
    return Result(
        suite=suite.name,
        suite_version=suite.version,
        model=condition.model,
        model_versions=tuple(
            sorted({store.get(name, Reply).model_version for name in sampled} - {""})
        ),
        strategy=condition.strategy,
        prompt_version=content_hash(condition.prompts)[:8] if condition.endpoint else "",
        turns=condition.turns,
        settings=settings,
        tasks=originals,
        suite_tasks=suite.size,
        subset=originals < suite.size,
        attempts=tally.attempts,
        errors=tally.errors,
        unfinished=planned - tally.attempts,
        input_tokens=tally.input_tokens,
        output_tokens=tally.output_tokens,
        cost_usd=cost,
        cost_per_solved_usd=cost / passes if cost is not None and passes else None,
        tokens_per_solved=tokens / passes if tokens and passes else None,
        measures=tuple(name for name in measured if name not in robust),
        integrity="shared" if tally.shared else "separate",
        metrics=plain | robust,
        failures=_failures(tasks),
        families=_families(tasks, ks),
        flipping=tuple(name for name, t in tally.tasks.items() if 0 < t.passes < t.samples),
        difference=_difference(tally, tallies[place[0], 0]) if place[1] else None,
        notes=tuple(notes),
    )


def _usable_ks(asked: Sequence[int], tasks: Sequence[_TaskTally]) -> tuple[list[int], list[str]]:
    if not tasks:
        return [], []
    fewest = min(task.samples for task in tasks)
    ks = [k for k in asked or sorted({1, fewest, 10, 100}) if k <= fewest]
    have = f"{fewest} graded sample{'s' * (fewest > 1)}"
    return ks, [f"pass@{k} is left out: a task has only {have}." for k in asked if k > fewest]


def _metrics(tasks: Sequence[_TaskTally], ks: Sequence[int]) -> dict[str, Estimate]:
    def rate(
        estimator: Callable[[int, int, int], float], counts: Iterable[tuple[int, int]], k: int
    ) -> Estimate:
        return intervals.rate([estimator(n, c, k) for n, c in counts])

    verdicts = [(task.samples, task.passes) for task in tasks]
    metrics = {f"pass@{k}": rate(pass_at_k, verdicts, k) for k in ks}
    metrics |= {f"pass^{k}": rate(pass_all_k, verdicts, k) for k in ks if k > 1}
    keys = dict.fromkeys(k for task in tasks for k in task.numbers if k[1] != robustness.SCORE)
    several_checks = sum(kind == "check" for kind, _ in keys) > 1
    for kind, name in keys:
        means = [task.numbers[kind, name] for task in tasks if (kind, name) in task.numbers]
        if kind != "check":
            estimate = intervals.rate if kind == "score" else intervals.mean
            estimate = ratios.geometric_mean if _is_ratio(kind, name) else estimate
            metrics[name] = estimate([mean.total / mean.count for mean in means])
        elif several_checks and ":" not in name:
            counts = [(mean.count, round(mean.total)) for mean in means]
            metrics |= {f"{name}_pass@{k}": rate(pass_at_k, counts, k) for k in ks}
    return metrics


def _failures(tasks: Sequence[_TaskTally]) -> dict[str, int]:
    total: Counter[str] = Counter()
    for task in tasks:
        total.update(task.failures)
    return dict(total.most_common())


def _families(tasks: Sequence[_TaskTally], ks: Sequence[int]) -> dict[str, Family]:
    groups = defaultdict(list)
    for task in tasks:
        groups[task.family].append(task)
    return {
        name: Family(tasks=len(group), metrics=_metrics(group, ks), failures=_failures(group))
        for name, group in sorted(groups.items())
        if name
    }


def _difference(tally: _Tally, baseline: _Tally) -> Estimate | None:
    differences = [
        task.passes / task.samples - other.passes / other.samples
        for name, task in tally.tasks.items()
        if (other := baseline.tasks.get(name))
    ]
    return intervals.paired_difference(differences) if differences else None
