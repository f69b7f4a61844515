"""Running totals of a run's outcomes, for one suite and condition."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from codetrial.core.attempts import Grade, Outcome
from codetrial.core.plans import TaskEntry
from codetrial.engine import robustness


@dataclass(slots=True)
class _Mean:
    total: float = 0.0
    count: int = 0


@dataclass(slots=True)
class TaskTally:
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
                    term = math.log(max(value, 1e-9)) if is_ratio(key, name) else value
                    mean.total, mean.count = mean.total + term, mean.count + 1


def is_ratio(kind: str, name: str) -> bool:
    return kind == "measure" and name.endswith("_ratio")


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
            self.tasks.setdefault(outcome.task_id, TaskTally(task.family)).add(outcome, verdict)
            if self.inputs:
                self.inputs.add(outcome)


def failure_kind(verdict: Grade) -> str:
    """The status, unless the code is right and fails only a constraint or a security test."""
    failed = next((check.name for check in verdict.checks if check.status != "pass"), "")
    kind = failed.partition(":")[0]
    return kind if kind in ("constraint", "security") else str(verdict.status)
