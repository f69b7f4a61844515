"""`suite verify`: is each task sound?"""

import itertools
import time
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from codetrial.core.attempts import Answer, Grade
from codetrial.core.checks import Constraint, Pytest
from codetrial.core.records import Record, Tree
from codetrial.core.tasks import Task
from codetrial.graders import tests
from codetrial.graders.base import Workshop
from codetrial.graders.checking import Trial
from codetrial.languages.python.mutation import Mutant, mutants

_MUTANT_FACTOR, _MUTANT_SECONDS = 3, 0.5
_NEEDS_ONE_PROCESS = (
    '(It passes in one process with its tests. Set integrity = "shared" in task.toml, '
    'or see "What tests can do" in docs/suites.md.)'
)


class Fault(Record):
    task: str
    detail: str


class Verification(Record, omit_defaults=False):
    suite: str
    tasks: int
    reference_passes: int
    noop_fails: int
    wrong_answers: int
    wrong_answers_caught: int
    mutants: int
    mutants_killed: int
    faults: tuple[Fault, ...]
    survivors: tuple[Fault, ...]
    notes: tuple[str, ...] = ()


class _Findings(Record):
    reference_passes: bool
    noop_fails: bool
    wrong_answers_caught: int
    faults: tuple[Fault, ...]
    mutants: int
    survivors: tuple[Fault, ...]


def verify(
    suite: str,
    tasks: Sequence[Task],
    workshop: Workshop,
    progress: Callable[[str, int, int], None],
    mutants_each: int,
) -> Verification:
    done = iter(range(1, len(tasks) + 1))

    def check(task: Task) -> _Findings:
        findings = _check(task, workshop, mutants_each)
        progress("verifying", next(done), len(tasks))
        return findings

    if others := {task.brief.language for task in tasks} - {"python"}:
        from codetrial.graders.harness import prove

        prove(workshop.sandbox, others)
    found = workshop.map(check, tasks)
    return Verification(
        suite=suite,
        tasks=len(tasks),
        reference_passes=sum(each.reference_passes for each in found),
        noop_fails=sum(each.noop_fails for each in found),
        wrong_answers=sum(len(task.wrong_answers) for task in tasks),
        wrong_answers_caught=sum(each.wrong_answers_caught for each in found),
        mutants=sum(each.mutants for each in found),
        mutants_killed=sum(each.mutants - len(each.survivors) for each in found),
        faults=tuple(fault for each in found for fault in each.faults),
        survivors=tuple(survivor for each in found for survivor in each.survivors),
        notes=("Mutants are made only of Python code.",) if others and mutants_each else (),
    )


def _check(task: Task, workshop: Workshop, mutants_each: int) -> _Findings:
    def grade(*trees: Tree) -> Grade:
        return tests.grade(task, Answer(trees=trees), workshop)

    began = time.monotonic()
    reference = grade(*(step.reference for step in task.steps))
    seconds = time.monotonic() - began
    faults = _reference_faults(reference)
    reference_passes = not faults
    if faults and _passes_in_one_process(task, workshop):
        faults[0] += f" {_NEEDS_ONE_PROCESS}"
    noop_fails = grade(task.unchanged).status not in ("pass", "error")
    if reference_passes and not noop_fails:
        faults.append("an answer that changes nothing passes")
    faults += _steps_passed_early(task, workshop)
    wrong = list(map(grade, task.wrong_answers))
    faults += filter(None, map(_fault_of_wrong, wrong))
    caught = sum(each.status != "error" and not _fault_of_wrong(each) for each in wrong)
    mutable = reference_passes and task.brief.language == "python"
    tried = mutants(task.reference.get(task.brief.answer_file, ""), mutants_each) if mutable else []
    return _Findings(
        reference_passes=reference_passes,
        noop_fails=noop_fails,
        wrong_answers_caught=caught,
        faults=tuple(Fault(task=task.id, detail=detail) for detail in faults),
        mutants=len(tried),
        survivors=tuple(
            Fault(task=task.id, detail=f"line {mutant.line}: {mutant.description}")
            for mutant in tried
            if _survives(mutant, task, workshop, seconds)
        ),
    )


def _reference_faults(grade: Grade) -> list[str]:
    details = [check.detail for check in grade.checks if check.status != "pass" and check.detail]
    if not details and grade.status == "pass":
        return []
    return [f"the reference fails: {details[0] if details else grade.detail}"]


def _passes_in_one_process(task: Task, workshop: Workshop) -> bool:
    checks = [check for step in task.steps for check in step.checks]
    shared = [replace(c, shared_process=True) if isinstance(c, Pytest) else c for c in checks]
    if shared == checks:
        return False
    grade = tests.grade_checks(task, shared, task.reference, workshop)
    return grade.status == "pass"


def _steps_passed_early(task: Task, workshop: Workshop) -> Iterator[str]:
    for number, (step, following) in enumerate(itertools.pairwise(task.steps), 1):
        if tests.grade_checks(task, following.checks, step.reference, workshop).status == "pass":
            yield f"step {number}'s reference passes step {number + 1} already"


def _fault_of_wrong(grade: Grade) -> str:
    if grade.status == "pass":
        return "a wrong answer passes"
    if grade.scores.get("examples") == 0:
        return f"a wrong answer fails the examples, so it does not look right: {grade.detail}"
    return ""


def _survives(mutant: Mutant, task: Task, workshop: Workshop, reference_seconds: float) -> bool:
    limits = workshop.limits(task)
    # Many mutants never end, and need not have the whole limit to show it.
    enough = min(limits.cpu_seconds, _MUTANT_FACTOR * reference_seconds + _MUTANT_SECONDS)
    trial = Trial(
        sandbox=workshop.within(task).sandbox,
        environment=task.environment,
        tree=task.reference | {task.brief.answer_file: mutant.source},
        main_file=task.brief.answer_file,
        limits=replace(limits, cpu_seconds=enough),
        reference=task.reference,
    )
    # The hidden tests are the likeliest to kill it. A rule about the source is no test.
    checks = [c for step in task.steps for c in step.checks if not isinstance(c, Constraint)]
    ordered = sorted(checks, key=lambda check: check.name == "examples")
    return all(trial.run(check).status in ("pass", "error") for check in ordered)
