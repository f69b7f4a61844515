"""`--grade robustness`: new valid inputs against the reference, and invalid ones by behaviour."""

from collections import Counter
from collections.abc import Sequence

import msgspec

from codetrial.core.attempts import Grade
from codetrial.core.errors import SandboxError
from codetrial.core.records import Record
from codetrial.graders.base import Submission, Workshop
from codetrial.graders.per_task import grade_per_task
from codetrial.graders.robustness.study import Study, study, tests_allow
from codetrial.languages.python import programs
from codetrial.sandbox.jobs import Job

ROBUST = "input_robust"
"""The score: the answer passes its tests, and no valid input was found that it gets wrong."""
BEHAVIOURS = {
    "rejected": "rejected on purpose",
    "accident": "failed by accident",
    "silent": "answered silently",
    "hang": "hung",
}
_LONGEST_CALL_SECONDS = 3.0
_ALL_CALLS_SECONDS = 60.0
_TASKS_AT_ONCE = 64


class _Found(Record):
    tried: int = 0
    counterexample: str = ""
    differences: list[list[str]] = []
    invalid: list[tuple[str, str]] = []


class Robustness:
    def grade(self, submissions: Sequence[Submission], workshop: Workshop) -> Sequence[Grade]:
        return grade_per_task(
            submissions,
            workshop,
            study,
            _grade,
            statuses=("pass", "fail"),
            otherwise=Grade(scores={ROBUST: 0.0}),
            tasks_at_once=_TASKS_AT_ONCE,
        )


def _grade(submission: Submission, found: Study | None, workshop: Workshop) -> Grade:
    passed = submission.verdict.status == "pass"
    if found is None or not found.targets:
        detail = "not tried: the tests call no function on plain data with a repeatable result"
        return Grade(detail=detail, scores={ROBUST: float(passed)}, measures={"valid_inputs": 0})
    compare = found.one_answer
    seen = _examine(submission, found, workshop, compare)
    if seen.counterexample and seen.differences:
        compare = not tests_allow(found, seen.differences, workshop)
        seen = seen if compare else _examine(submission, found, workshop, compare)
    counts = Counter(behaviour for behaviour, _ in seen.invalid)
    shares = {f"invalid_{name}": counts[name] / counts.total() for name in BEHAVIOURS if counts}
    return Grade(
        detail=_detail(seen, compare, bool(submission.task.contract)),
        scores={ROBUST: float(passed and not seen.counterexample)},
        measures={"valid_inputs": seen.tried, **shares},
    )


def _examine(submission: Submission, found: Study, workshop: Workshop, compare: bool) -> _Found:
    task = submission.task
    own = workshop.limits(task)
    seconds = workshop.grading.cpu_seconds or min(own.cpu_seconds, _LONGEST_CALL_SECONDS)
    limits = msgspec.structs.replace(
        own, cpu_seconds=_ALL_CALLS_SECONDS + 10 * seconds, wall_seconds=own.backstop_seconds
    )
    options = {
        "passed": submission.verdict.status == "pass",
        "compare": compare,
        "seconds": seconds,
    }
    job = Job(
        candidate=programs.candidate(submission.answer.tree, task.brief.answer_file, limits),
        examiner=programs.examiner(
            "robust.examiner", (found.about, found.targets, options), limits
        ),
    )
    examiner = workshop.sandbox.run(job)["examiner"]
    if examiner.exit_status == 0 and examiner.report:
        return msgspec.json.decode(examiner.report, type=_Found)
    if examiner.exit_status != 1:
        # An error has no score, so an answer must not be able to bring one about.
        return _Found(counterexample="the answer broke off its examination")
    said = examiner.last_error_line
    raise SandboxError(f"the examiner died ({said})")


def _detail(seen: _Found, compared: bool, has_contract: bool) -> str:
    if seen.counterexample:
        doubt = "" if has_contract else " (the task has no contract: check that this is valid)"
        lines = [seen.counterexample + doubt]
    elif compared:
        lines = [f"no fault on {seen.tried} new valid inputs"]
    else:
        lines = [f"no crash on {seen.tried} new valid inputs; the tests allow several results"]
    for name, words in BEHAVIOURS.items():
        if calls := [call for behaviour, call in seen.invalid if behaviour == name]:
            lines.append(f"{words} on {len(calls)} of {len(seen.invalid)} invalid: {calls[0]}")
    return "\n".join(lines)
