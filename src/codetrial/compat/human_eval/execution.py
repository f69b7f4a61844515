"""Stands in for `human_eval.execution`."""

from typing import Any

from codetrial.compat._shared import warm_sandbox
from codetrial.core.attempts import Grade
from codetrial.core.errors import SandboxError
from codetrial.core.plans import Grading
from codetrial.core.records import without_numpy
from codetrial.engine.intake import make_answer
from codetrial.graders import tests
from codetrial.graders.base import Workshop
from codetrial.suites import humaneval
from codetrial.suites.task_rows import convert_records


def check_correctness(
    problem: dict[str, Any], completion: str, timeout: float, completion_id: int | None = None
) -> dict[str, Any]:
    """Safe from many threads, which share warm workers. `timeout` is CPU time."""
    (record,) = convert_records([("problem", dict(problem))], humaneval.Problem, "humaneval")
    task = humaneval.make_task(record)
    grading = Grading(cpu_seconds=without_numpy(timeout))
    workshop = Workshop(sandbox=warm_sandbox(), workers=1, grading=grading)
    verdict = tests.grade(task, make_answer(completion, "completion", task.brief), workshop)
    if verdict.status == "error":
        raise SandboxError(verdict.detail)
    return {
        "task_id": problem["task_id"],
        **verdict_fields(verdict),
        "completion_id": completion_id,
    }


def verdict_fields(verdict: Grade) -> dict[str, Any]:
    message = verdict.checks[0].message if verdict.checks else None
    failure = f"failed: {verdict.detail if message is None else message}"
    result = {"pass": "passed", "timeout": "timed out"}.get(str(verdict.status), failure)
    return {"result": result, "passed": verdict.status == "pass"}
