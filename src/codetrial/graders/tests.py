"""The grader that is always on: does the answer pass the task's checks?"""

from collections.abc import Iterable

from codetrial.core.attempts import Answer, CheckResult, Grade
from codetrial.core.chains import is_chain
from codetrial.core.checks import Cases, Check
from codetrial.core.records import Tree
from codetrial.core.tasks import Task
from codetrial.graders.base import Workshop
from codetrial.graders.checking import Trial
from codetrial.graders.expected import known_seconds
from codetrial.graders.verdicts import result_of_turn

CONSTRAINT = "constraint:"
"""Begins the name of a check that is about obeying an instruction, not about being right."""
_SECONDS_PER_INPUT_BYTE = 1e-6


def grade(task: Task, answer: Answer, workshop: Workshop) -> Grade:
    checks = [check for step in task.steps for check in step.checks]
    if answer.status == "error":
        return Grade(status="error", detail=answer.detail)
    if not checks:
        return Grade(
            status="error", detail="the task has no tests, so people or judges must grade it"
        )
    if is_chain(task):
        return _grade_chain(task, answer, workshop)
    if answer.status or not (task.brief.source or any(map(str.strip, answer.tree.values()))):
        failed = [CheckResult(name=check.name, status="no_code") for check in checks]
        detail = answer.detail or "the answer is empty"
        return Grade(status=answer.status or "no_code", detail=detail, scores=_scores(failed))
    verdict = grade_checks(task, checks, answer.tree, workshop)
    if verdict.status == "error" or len(answer.trees) == 1:
        return verdict
    return _with_turns(verdict, task, answer, workshop)


def grade_checks(task: Task, checks: Iterable[Check], tree: Tree, workshop: Workshop) -> Grade:
    extent = workshop.grading.extent
    trial = Trial(
        sandbox=workshop.sandbox.within(task.environment),
        environment=task.environment,
        tree=tree,
        main_file=task.brief.answer_file,
        limits=workshop.limits(task),
        every_input=extent == "every-input",
        reference=task.reference,
        spare_workers=workshop.spare_workers,
    )
    results: list[CheckResult] = []
    failed: dict[str, CheckResult] = {}
    shared = False
    for check in checks:
        shared |= check.shared
        cause = failed.get(check.name) or failed.get(check.needs or "")
        broken = next((r for r in results if r.status == "compile_error"), None)
        if earlier := broken or (cause if extent == "verdict" else None):
            result = CheckResult(name=check.name, status=earlier.status)
        else:
            result = trial.run(check)
        if result.status == "error":
            return Grade(status="error", detail=result.detail)
        if result.status != "pass":
            failed.setdefault(check.name, result)
        results.append(result)
    first = next(iter(failed.values()), None)
    return Grade(
        status=first.status if first else "pass",
        detail=_detail(first) if first else "",
        scores=_scores(results),
        checks=tuple(results),
        integrity="shared" if shared else "separate",
    )


def is_repeatable(verdict: Grade) -> bool:
    """Whether it may be cached. A crash can be the kernel's doing, when memory is short.

    A limit behind another status was a compiler's or a checker's, and may turn on the load too.
    """
    if any(c.limit_hit and c.status not in ("memory", "output_limit") for c in verdict.checks):
        return False
    statuses = {verdict.status, *(check.status for check in verdict.checks)}
    return statuses.isdisjoint({"error", "timeout", "crash"})


def expected_seconds(task: Task) -> float:
    """Only to start long work first."""
    cases = [check for step in task.steps for check in step.checks if isinstance(check, Cases)]
    return sum(
        known_seconds(c, task.environment) or len(c.inputs) * _SECONDS_PER_INPUT_BYTE for c in cases
    )


def _grade_chain(task: Task, answer: Answer, workshop: Workshop) -> Grade:
    from codetrial.graders.chains import grade_chain

    def grade_turn(turn: int, tree: Tree) -> Grade:
        return grade_checks(task, task.steps[turn].checks, tree, workshop)

    return grade_chain(task, answer, workshop, grade_turn)


def _with_turns(verdict: Grade, task: Task, answer: Answer, workshop: Workshop) -> Grade:
    """Adds whether each turn's own answer passed that step's checks."""
    scores, checks = dict(verdict.scores), verdict.checks
    for number, (step, tree) in enumerate(zip(task.steps, answer.trees, strict=True), 1):
        if tree == answer.tree and verdict.status == "pass":
            scores[f"step:{number}"] = 1.0
            continue
        turn = grade_checks(task, step.checks, {task.brief.answer_file: ""} | tree, workshop)
        if turn.status == "error":
            return turn
        scores[f"step:{number}"] = float(turn.status == "pass")
        checks += (result_of_turn(f"step:{number}", turn),)
    return Grade(
        status=verdict.status,
        detail=verdict.detail,
        scores=scores,
        checks=checks,
        integrity=verdict.integrity,
    )


def _detail(result: CheckResult) -> str:
    if result.name.startswith(CONSTRAINT):
        return f"breaks the constraint {result.name.removeprefix(CONSTRAINT)}: {result.detail}"
    return result.detail


def _scores(results: list[CheckResult]) -> dict[str, float]:
    scores: dict[str, float] = {}
    for result in results:
        for name in (result.name, *(["constraints"] if result.name.startswith(CONSTRAINT) else [])):
            scores[name] = min(scores.get(name, 1.0), float(result.status == "pass"))
    return scores
