"""Grades a run's answers on the dimensions besides the tests."""

import itertools
from collections.abc import Sequence

from codetrial.core.attempts import Answer, Grade
from codetrial.core.environments import Environment
from codetrial.core.errors import SandboxError
from codetrial.core.plans import Run
from codetrial.engine.observing import Progress
from codetrial.engine.task_loading import task_loader
from codetrial.graders.base import GRADERS, ONLY_PYTHON, Grader, Submission, Workshop
from codetrial.store.store import Store

_BATCH = 2048


def grade_dimension(
    name: str, run: Run, store: Store, workshop: Workshop, progress: Progress
) -> None:
    grader, load_task = GRADERS.open(name), task_loader(store)
    waiting: dict[tuple[str, str], tuple[Grade, list[int]]] = {}
    for number, outcome in store.outcomes(run):
        verdict, earlier = outcome.verdict, outcome.grades.get(name)
        if verdict is None or verdict.status in ("error", "no_code", "truncated"):
            continue
        entry = run.plan.suites[outcome.attempt.suite].tasks[outcome.attempt.task]
        if name in ONLY_PYTHON and entry.language != "python":
            continue
        if earlier is None or earlier.status == "error":
            work = (entry.hash, outcome.attempt.answer)
            waiting.setdefault(work, (verdict, []))[1].append(number)
    pending = iter(sorted(waiting))
    for done in range(0, len(waiting), _BATCH):
        progress(name, done, len(waiting))
        batch = list(itertools.islice(pending, _BATCH))
        submissions = [
            Submission(
                task=load_task(task),
                answer=store.get(answer, Answer),
                verdict=waiting[task, answer][0],
            )
            for task, answer in batch
        ]
        grades = _grade(grader, submissions, workshop)
        with store.together():
            for key, grade in zip(batch, grades, strict=True):
                store.add_grade(waiting[key][1], name, grade, None)
    progress(name, len(waiting), len(waiting))


def _grade(grader: Grader, submissions: Sequence[Submission], workshop: Workshop) -> list[Grade]:
    """A grader is given the answers of one environment at a time, and a sandbox that has it."""
    places: dict[Environment, list[int]] = {}
    for place, submission in enumerate(submissions):
        places.setdefault(submission.task.environment, []).append(place)
    grades: dict[int, Grade] = {}
    for group in places.values():
        chosen = [submissions[place] for place in group]
        try:
            found = grader.grade(chosen, workshop.within(chosen[0].task))
        except SandboxError as error:
            found = [Grade(status="error", detail=str(error))] * len(group)
        grades.update(zip(group, found, strict=True))
    return [grades[place] for place in range(len(submissions))]
