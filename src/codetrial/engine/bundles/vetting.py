"""What a stranger's records must be like, so that no later command is misled or harmed by them."""

import json
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import PureWindowsPath

import msgspec

from codetrial.core.attempts import Answer, Attempt, Grade
from codetrial.core.chat import Reply, Request
from codetrial.core.checks import Repository
from codetrial.core.plans import Run
from codetrial.core.sources import Source
from codetrial.core.tasks import Task
from codetrial.engine.planning import MOST_ATTEMPTS

_MOST_RESULTS = 100_000
_LARGEST = 1e15
_CLOCK_SLACK = timedelta(days=1)


class Unsound(Exception):
    """The message says what is wrong, as a clause."""


def demand(condition: object, otherwise: str) -> None:
    if not condition:
        raise Unsound(otherwise)


def vet_run(run: Run) -> None:
    plan = run.plan
    demand(re.fullmatch("[0-9a-f]{6}", run.id), f"{run.id[:40]!r} is no run's id")
    vet_time(run.created)
    demand(plan.out is None, "the run names a file to write")
    demand(plan.conditions, "the run has no condition")
    demand(plan.suites and all(each.tasks for each in plan.suites), "the run has no tasks")
    counts = (plan.attempts + 1, plan.samples, *plan.ks)
    demand(len(plan.suites) * len(plan.conditions) <= _MOST_RESULTS, "there are too many results")
    demand(all(1 <= each <= MOST_ATTEMPTS + 1 for each in counts), "a count is out of range")
    _vet_amounts((plan.grading.cpu_seconds, plan.grading.memory_bytes, plan.budget_usd))


def vet_time(text: str) -> None:
    demand(text.endswith("+00:00"), f"{text[:40]!r} is no time")
    # A run from the future would stay the newest in its trend, and hide all drift.
    demand(
        datetime.fromisoformat(text) < datetime.now(UTC) + _CLOCK_SLACK, f"{text} is yet to come"
    )


def vet_attempt(attempt: Attempt, run: Run) -> None:
    plan = run.plan
    demand(
        0 <= attempt.suite < len(plan.suites)
        and 0 <= attempt.task < len(plan.suites[attempt.suite].tasks)
        and 0 <= attempt.condition < len(plan.conditions)
        and 0 <= attempt.position < MOST_ATTEMPTS
        and 0 <= attempt.sample < MOST_ATTEMPTS,
        "the attempt has no place in its run",
    )
    usage = msgspec.structs.astuple(attempt.usage) if attempt.usage else ()
    _vet_amounts((attempt.cost_usd, attempt.latency_seconds, *usage))


def vet_content(role: str, body: bytes) -> None:
    if role == "sample":
        demand(isinstance(json.loads(body), dict), "a sample is no JSON object")
    elif role == "answer":
        answer = msgspec.json.decode(body, type=Answer)
        demand(answer.status != "pass", "an answer declares that it passes")
        vet_paths(answer)
    elif role == "grade":
        grade = msgspec.json.decode(body, type=Grade)
        demand(all(0 <= each <= 1 for each in grade.scores.values()), "a score is out of range")
        _vet_amounts(map(abs, grade.measures.values()))
    else:
        msgspec.json.decode(body, type=Reply if role == "reply" else Request)


def vet_task(body: bytes) -> list[str]:
    """Returns what grading it would fetch or read outside the sandbox."""
    task = msgspec.json.decode(body, type=Task)
    demand(task.steps, f"task {task.id} has no steps")
    defined: set[str] = set()
    for step in task.steps:
        demand(defined >= set(step.depends_on), f"task {task.id} depends on what it never defines")
        defined.update(step.brief.entry_points)
    _vet_amounts(v for v in msgspec.structs.astuple(task.limits) if isinstance(v, int | float))
    vet_paths(task)
    needs = [f"install {package}" for package in task.environment.packages]
    needs += [f"install Python {task.environment.python}"] * bool(task.environment.python)
    needs += [f"run the image {task.environment.image}"] * bool(task.environment.image)
    for source in (part for part in _parts(task) if isinstance(part, Source)):
        needs.append("unpack a repository" if source.snapshot else f"fetch {source.url}")
    return needs


def vet_paths(record: object) -> None:
    for part in _parts(record):
        named = [part.answer_file] if hasattr(part, "answer_file") else []
        for path in part if isinstance(part, dict) else named:
            # Windows' rules take both kinds of slash.
            parsed = PureWindowsPath(str(path))
            outside = parsed.anchor or ".." in parsed.parts or "\0" in str(path)
            demand(not outside, f"the path {str(path)[:80]!r} leads out of its folder")


def _parts(value: object) -> Iterator[object]:
    """Every record and mapping inside. A mapping in a task or an answer is a file tree."""
    if isinstance(value, Repository):
        # Its one mapping is of tests' names.
        value = (value.source,)
    elif isinstance(value, msgspec.Struct):
        yield value
        value = msgspec.structs.astuple(value)
    elif isinstance(value, dict):
        yield value
        value = tuple(value.values())
    if isinstance(value, tuple | list):
        for item in value:
            if not isinstance(item, str):
                yield from _parts(item)


def _vet_amounts(amounts: Iterable[float | None]) -> None:
    demand(all(0 <= (each or 0) <= _LARGEST for each in amounts), "an amount is out of range")
