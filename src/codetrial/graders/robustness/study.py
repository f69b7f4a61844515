"""A task's new inputs and their expected results, worked out in the sandbox."""

import json
from dataclasses import dataclass
from typing import Any

import msgspec

from codetrial.core.checks import Cases, Check, Pytest, Script
from codetrial.core.errors import SandboxError
from codetrial.core.limits import Limits
from codetrial.core.tasks import Task
from codetrial.graders.base import Workshop
from codetrial.graders.robustness.hints import has_one_answer, read_hints
from codetrial.languages.python import programs
from codetrial.sandbox.jobs import Job

_LIMITS = Limits(cpu_seconds=120, wall_seconds=60, output_bytes=1 << 16)


@dataclass(frozen=True, slots=True, kw_only=True)
class Study:
    about: dict[str, Any]
    checks: list[dict[str, Any]]
    one_answer: bool
    targets: list[dict[str, Any]]
    """One for each function that can be tried, and each way of calling it."""


def study(task: Task, workshop: Workshop) -> Study | None:
    """None for a task that is not about Python functions."""
    if (found := describe_task(task)) is None:
        return None
    about, described = found
    targets = _run(about, described, None, workshop)
    one_answer = has_one_answer(task, _runnable(task))
    return Study(about=about, checks=described, one_answer=one_answer, targets=targets)


def _runnable(task: Task) -> list[Check]:
    checks = (check for step in task.steps for check in step.checks)
    return [check for check in checks if isinstance(check, Script | Pytest | Cases)]


def describe_task(task: Task) -> tuple[dict[str, Any], list[dict[str, Any]]] | None:
    """The task and its checks, for a runner that records their calls of the reference."""
    main_file, checks = task.brief.answer_file, _runnable(task)
    if task.brief.language != "python" or set(task.reference) != {main_file} or not checks:
        return None
    about = {
        "reference": task.reference[main_file],
        "main_file": main_file,
        "functions": list(task.merged.entry_points),
        "contract": task.contract,
        "hints": read_hints(task, checks),
    }
    return about, _describe(checks)


def tests_allow(found: Study, differences: list[list[str]], workshop: Workshop) -> bool:
    """Whether the tests look at these results, which are not the reference's, and pass them.

    The answer's word is not enough, or it could escape the comparison by differing on purpose.
    """
    if any(check["kind"] == "cases" for check in found.checks):
        return False
    nonsense = [[function, arguments, ""] for function, arguments, _ in differences]
    accepted, unread = (
        _run(found.about, found.checks, results, workshop) for results in (differences, nonsense)
    )
    return accepted is True and unread is False


def _describe(checks: list[Check]) -> list[dict[str, Any]]:
    """pytest can run only once in a process, so its files are put together."""
    suites = [check for check in checks if isinstance(check, Pytest)]
    described = [
        msgspec.to_builtins(c) | msgspec.structs.asdict(c) for c in checks if c not in suites
    ]
    files: dict[str, str] = {}
    tests = []
    for number, check in enumerate(suites):
        files |= {name: text for name, text in check.files.items() if name not in check.tests}
        for name in check.tests:
            tests.append(f"test_{number}_{name.replace('/', '_')}")
            files[tests[-1]] = check.files[name]
    merged = {"kind": "pytest", "files": files, "tests": tests, "marker": ""}
    return [*described, merged] if suites else described


def _run(
    about: dict[str, Any],
    checks: list[dict[str, Any]],
    substitutes: list[list[str]] | None,
    workshop: Workshop,
) -> Any:
    runner = "robust.pytests" if checks[-1]["kind"] == "pytest" else "robust.study"
    payload = (about, checks, workshop.grading.seed, substitutes)
    job = Job(examiner=programs.program(runner, payload, _LIMITS))
    execution = workshop.sandbox.run(job)["examiner"]
    if execution.exit_status == 0 and execution.report:
        return json.loads(execution.report)
    if substitutes is not None:
        return False
    said = execution.last_error_line
    cause = f"its {execution.limit_hit} limit" if execution.limit_hit else said
    raise SandboxError(f"no inputs could be made from the task's reference and contract: {cause}")
