"""Running totals of a run's outcomes, for one suite and condition."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from codetrial.core.attempts import Grade, Outcome
from codetrial.core.chat import Reply
from codetrial.core.plans import TaskEntry
from codetrial.core.records import Record
from codetrial.engine import robustness

_FIRST_LOOKS = ("examples", "functional", "base")
"""The checks that an answer can pass while it is still wrong."""


class Count(Record, array_like=True):
    """Of one task's samples with a verdict."""

    samples: int
    passes: int
    misleading: int = 0
    """Those that look right, and fail."""


@dataclass(slots=True)
class Mean:
    total: float = 0.0
    count: int = 0


@dataclass(slots=True)
class TaskTally:
    """Only attempts with a verdict count."""

    family: str
    samples: int = 0
    passes: int = 0
    misleading: int = 0
    failures: Counter[str] = field(default_factory=Counter)
    numbers: defaultdict[tuple[str, str], Mean] = field(default_factory=lambda: defaultdict(Mean))
    """By kind (`check`, `score` or `measure`) and name."""
    levels: Sequence[int] = ()
    """For a chain: each function's height in the call tree."""

    def share(self, check: str | None = None) -> float:
        """Of the samples, those that pass the check, or else pass outright."""
        return (self.numbers["check", check].total if check else self.passes) / self.samples

    def add(self, outcome: Outcome, verdict: Grade, times: int) -> None:
        self.samples += times
        if outcome.passed:
            self.passes += times
        else:
            self.failures[failure_kind(verdict)] += times
            self.misleading += times * looks_right(verdict)
        for grade in outcome.grades.values():
            kind = "check" if grade is verdict else "score"
            for key, values in ((kind, grade.scores), ("measure", grade.measures)):
                for name, value in values.items():
                    mean = self.numbers[key, name]
                    term = math.log(max(value, 1e-9)) if is_ratio(key, name) else value
                    mean.total, mean.count = mean.total + times * term, mean.count + times


def is_ratio(kind: str, name: str) -> bool:
    return kind == "measure" and name.endswith("_ratio")


@dataclass(slots=True)
class TurnTally:
    """What was spent on one turn of the chains."""

    attempts: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float = 0.0
    counted: bool = True
    priced: bool = True

    def add(self, replies: Sequence[Reply]) -> None:
        self.attempts += 1
        for reply in replies:
            self.counted &= reply.usage is not None
            self.priced &= reply.cost_usd is not None
            self.input_tokens += reply.usage.input_tokens if reply.usage else 0
            self.output_tokens += reply.usage.output_tokens if reply.usage else 0
            self.cost_usd += reply.cost_usd or 0.0

    def means(self) -> tuple[float | None, float | None, float | None]:
        """Tokens in, tokens out and cost, for one attempt. What is not known is None."""
        return (
            self.input_tokens / self.attempts if self.counted else None,
            self.output_tokens / self.attempts if self.counted else None,
            self.cost_usd / self.attempts if self.priced else None,
        )


@dataclass(slots=True)
class Tally:
    prompts: robustness.PromptTally
    inputs: robustness.InputTally | None
    tasks: dict[str, TaskTally] = field(default_factory=dict)
    attempts: int = 0
    passes: int = 0
    errors: int = 0
    ungraded: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    costs: list[float | None] = field(default_factory=list)
    replies: list[str] = field(default_factory=list)
    shared: bool = False
    tampered: int = 0
    turns: defaultdict[int, TurnTally] = field(default_factory=lambda: defaultdict(TurnTally))

    def counts(self) -> dict[str, Count]:
        return {
            name: Count(samples=task.samples, passes=task.passes, misleading=task.misleading)
            for name, task in self.tasks.items()
        }

    def add(self, outcome: Outcome, task: TaskEntry, times: int) -> None:
        """`times` is for attempts that asked no model, of unchanged prompts, graded alike."""
        attempt, verdict = outcome.attempt, outcome.verdict
        if attempt.exchanges:
            self.costs.append(attempt.cost_usd)
            self.replies.append(attempt.exchanges[0].reply)
        if attempt.usage:
            self.input_tokens += attempt.usage.input_tokens
            self.output_tokens += attempt.usage.output_tokens
        if verdict is None:
            self.ungraded += times
            return
        self.attempts += times
        self.errors += times * outcome.is_error
        self.shared |= verdict.integrity == "shared"
        self.tampered += times * bool(verdict.patched and verdict.patched.tampering)
        self.passes += times * bool(outcome.passed)
        self.prompts.add(outcome)
        if outcome.passed is not None and not task.origin:
            if outcome.task_id not in self.tasks:
                self.tasks[outcome.task_id] = TaskTally(task.family)
            self.tasks[outcome.task_id].add(outcome, verdict, times)
            if self.inputs:
                self.inputs.add(outcome, times)


def total_cost(costs: Sequence[float | None]) -> float | None:
    """Unknown where any part is, or where nothing was asked."""
    known = [cost for cost in costs if cost is not None]
    return math.fsum(known) if known and len(known) == len(costs) else None


def looks_right(verdict: Grade) -> bool:
    return 1 in map(verdict.scores.get, _FIRST_LOOKS)


def failure_kind(verdict: Grade) -> str:
    """The status, unless the code is right and fails only a constraint or a security test."""
    failed = next((check.name for check in verdict.checks if check.status != "pass"), "")
    kind = failed.partition(":")[0]
    return kind if kind in ("constraint", "security") else str(verdict.status)
