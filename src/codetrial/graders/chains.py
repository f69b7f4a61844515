"""Grades a chain function by function, each on the code that its own turn left."""

from collections.abc import Callable, Sequence

from codetrial.core import chains
from codetrial.core.attempts import Answer, CheckResult, Grade
from codetrial.core.errors import SandboxError
from codetrial.core.records import Tree
from codetrial.core.tasks import Step, Task
from codetrial.graders.base import Workshop
from codetrial.graders.reuse import reuse_of
from codetrial.graders.verdicts import result_of_turn
from codetrial.languages.python.chain_sources import with_given


def grade_chain(
    task: Task, answer: Answer, workshop: Workshop, grade_turn: Callable[[int, Tree], Grade]
) -> Grade:
    results: list[CheckResult] = []
    reused: dict[str, float] = {}
    for turn, step in enumerate(task.steps):
        tree = answer.trees[turn] if len(answer.trees) == len(task.steps) else answer.tree
        if (grade := _missing(answer, turn, tree)) is None:
            tree = _on_given(step, tree)
            grade = grade_turn(turn, tree)
        if grade.status == "error":
            return grade
        name, function = chains.step_score(turn), chains.calls_of(step).function
        results.append(result_of_turn(name, grade))
        try:
            start, passed = _start(task, answer, turn), grade.status == "pass"
            found = reuse_of(task, turn, tree, start, workshop, passed=passed)
        except SandboxError as error:
            return Grade(status="error", detail=str(error))
        reused |= {chains.reuse_score(function, n): float(used) for n, used in found.items()}
    return _verdict(task, results, reused)


def _missing(answer: Answer, turn: int, tree: Tree) -> Grade | None:
    if gap := next((gap for gap in answer.gaps if gap.turn == turn), None):
        return Grade(status=gap.status, detail=gap.detail)
    if answer.status or not any(text.strip() for text in tree.values()):
        return Grade(
            status=answer.status or "no_code", detail=answer.detail or "the answer is empty"
        )
    return None


def _on_given(step: Step, tree: Tree) -> Tree:
    """A sample from a file need not repeat the given code, any more than a model's reply."""
    file = step.brief.answer_file
    return tree | {file: with_given(chains.calls_of(step).given, tree.get(file, ""))}


def _start(task: Task, answer: Answer, turn: int) -> Tree | None:
    """The code that the turn was given, where the functions were asked for one by one."""
    if not turn or len(answer.trees) != len(task.steps):
        return None
    return task.steps[turn - 1].reference if answer.on_references else answer.trees[turn - 1]


def _verdict(task: Task, results: Sequence[CheckResult], reused: dict[str, float]) -> Grade:
    passed = [result.status == "pass" for result in results]
    turns = chains.pass_turn(passed)
    measures: dict[str, float] = {
        chains.PASS_DEPTH: chains.pass_depth(chains.levels(task), passed),
        chains.PASS_TURN: turns,
    }
    if all(stated := [step.stated_level for step in task.steps]):
        measures[chains.STATED_PASS_DEPTH] = chains.pass_depth(stated, passed)
    if reused:
        measures[chains.REUSE] = sum(reused.values()) / len(reused)
    scores = {result.name: float(good) for result, good in zip(results, passed, strict=True)}
    first = results[turns] if turns < len(results) else None
    place = f"function {turns + 1} of {len(results)}: " if len(results) > 1 else ""
    return Grade(
        status=first.status if first else "pass",
        detail=place + first.detail if first else "",
        scores={chains.LAST: float(passed[-1])} | scores | reused,
        measures=measures,
        checks=tuple(results),
    )
