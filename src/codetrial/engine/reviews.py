"""What people say about an attempt. It stands beside the machine's verdict, not in its place."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Annotated, Literal, TypeAlias, get_args

from msgspec import DecodeError, Meta

from codetrial.core.attempts import Answer, Grade, Outcome
from codetrial.core.errors import InputError, SandboxError
from codetrial.core.plans import Run
from codetrial.core.records import Record, Tree
from codetrial.core.tasks import Task
from codetrial.core.text import unix_newlines
from codetrial.graders import tests
from codetrial.graders.base import Workshop
from codetrial.graders.proof import open_sandbox
from codetrial.store.store import Store

KIND = "review"
NAME_LENGTH, TEXT_LENGTH = 60, 10_000

Verdict: TypeAlias = Literal["pass", "fail"]
Concern: TypeAlias = Literal[
    "misreads-the-task", "fits-only-the-tests", "security", "performance", "maintainability",
    "misleading-explanation", "licence",
]  # fmt: skip
CONCERNS: tuple[Concern, ...] = get_args(Concern)
_Text: TypeAlias = Annotated[str, Meta(max_length=TEXT_LENGTH)]


class Opinion(Record, forbid_unknown_fields=True):
    """What a reviewer sends. Every part but the name is optional."""

    reviewer: str = ""
    comment: _Text = ""
    readability: Annotated[int, Meta(ge=1, le=5)] | None = None
    concerns: tuple[Concern, ...] = ()
    verdict: Verdict | None = None
    reason: _Text = ""
    """Required where the verdict is not the machine's."""
    correction: Tree = {}
    """Files that replace the answer's own. The result is graded."""


class Review(Opinion, forbid_unknown_fields=False):
    """An opinion as it is stored."""

    answer: str
    """The content hash of what was reviewed: resuming a run can replace a failed request's."""
    machine: str
    """The status that the reviewer saw."""
    correction_grade: Grade | None = None


class Filed(Record):
    run: str
    position: int
    time: str
    review: Review


class Standing(Record, omit_defaults=False):
    """The reviews of one attempt. Each reviewer's latest verdict and rating count."""

    reviews: tuple[Filed, ...]
    verdicts: dict[str, Verdict]
    ratings: dict[str, int]
    verdict: Literal["pass", "fail", "split"] | None
    """The majority's."""

    @property
    def reviewers(self) -> set[str]:
        return {filed.review.reviewer.casefold() for filed in self.reviews}

    def decided(self, passed: bool | None) -> bool | None:
        """With no majority, the machine's verdict stands."""
        return self.verdict == "pass" if self.verdict in ("pass", "fail") else passed

    def overrules(self, passed: bool | None) -> bool:
        return self.decided(passed) != passed


Standings: TypeAlias = dict[tuple[str, int, str], Standing]
"""By run, position and answer."""


def standings(store: Store, under: str | None = None) -> Standings:
    """Of every reviewed attempt, or of those of a run, or of the one at `RUN/POSITION`."""
    groups: dict[tuple[str, int, str], list[Filed]] = {}
    for entry in store.journal.entries(KIND, under=under):
        run, _, position = entry.subject.partition("/")
        try:
            review = entry.read(Review)
            filed = Filed(run=run, position=int(position), time=entry.time, review=review)
        except (DecodeError, ValueError):
            # An imported history may hold anything, and one entry must not close every page.
            continue
        groups.setdefault((run, filed.position, filed.review.answer), []).append(filed)
    return {key: standing_of(group) for key, group in groups.items()}


def standing_of(filed: Sequence[Filed]) -> Standing:
    # "Ann" and "ann" are one person, who must not outvote another.
    names: dict[str, str] = {}
    named = [(names.setdefault(f.review.reviewer.casefold(), f.review.reviewer), f) for f in filed]
    verdicts = {name: f.review.verdict for name, f in named if f.review.verdict}
    ratings = {name: f.review.readability for name, f in named if f.review.readability}
    return Standing(
        reviews=tuple(filed),
        verdicts=verdicts,
        ratings=ratings,
        verdict=_majority(verdicts.values()),
    )


def _majority(verdicts: Iterable[Verdict]) -> Literal["pass", "fail", "split"] | None:
    votes = [1 if verdict == "pass" else -1 for verdict in verdicts]
    if not votes:
        return None
    return "split" if sum(votes) == 0 else "pass" if sum(votes) > 0 else "fail"


def as_filed(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def reviewer_name(given: str) -> str:
    name = as_filed(given)
    if not name:
        raise InputError("a review needs a reviewer. Give your name.")
    if len(name) > NAME_LENGTH or not name.isprintable():
        raise InputError(f"a reviewer's name is up to {NAME_LENGTH} printable characters.")
    return name


def add_review(store: Store, run: Run, outcome: Outcome, opinion: Opinion) -> Filed:
    reviewer, attempt = reviewer_name(opinion.reviewer), outcome.attempt
    if outcome.verdict is None:
        raise InputError("this attempt is not graded yet. Review it once it is.")
    _check(opinion, outcome.passed)
    correction = {path: unix_newlines(text) for path, text in opinion.correction.items()}
    review = Review(
        reviewer=reviewer,
        comment=opinion.comment.strip(),
        readability=opinion.readability,
        concerns=tuple(dict.fromkeys(opinion.concerns)),
        verdict=opinion.verdict,
        reason=opinion.reason.strip(),
        correction=correction,
        answer=attempt.answer,
        machine=str(outcome.verdict.status),
        correction_grade=_graded(correction, store, run, outcome) if correction else None,
    )
    entry = store.journal.append(KIND, f"{run.id}/{attempt.position}", review)
    assert entry
    return Filed(run=run.id, position=attempt.position, time=entry.time, review=review)


def _check(opinion: Opinion, passed: bool | None) -> None:
    parts = (opinion.readability, opinion.concerns, opinion.verdict, opinion.correction)
    if not (opinion.comment.strip() or any(parts)):
        raise InputError(
            "the review is empty. Give a comment, a rating, a verdict or a correction."
        )
    overrules = opinion.verdict is not None and (opinion.verdict == "pass") != passed
    if overrules and not opinion.reason.strip():
        raise InputError("that verdict is not the machine's. Give a reason for overruling it.")


def _graded(correction: Tree, store: Store, run: Run, outcome: Outcome) -> Grade:
    attempt = outcome.attempt
    task = store.get(run.plan.suites[attempt.suite].tasks[attempt.task].hash, Task)
    tree = store.get(attempt.answer, Answer).tree or task.unchanged
    if strange := correction.keys() - tree.keys() - {task.brief.answer_file}:
        raise InputError(
            f"the answer has no file {min(strange)!r}. Correct one that it has, such as "
            f"{task.brief.answer_file!r}."
        )
    try:
        # Not any level of the run's: one without isolation must not let visitors run code so.
        with open_sandbox("container" if run.sandbox == "container" else None, 1) as sandbox:
            workshop = Workshop(sandbox=sandbox, workers=1, grading=run.plan.grading)
            return tests.grade(task, Answer(trees=(tree | correction,)), workshop)
    except SandboxError as error:
        return Grade(status="error", detail=str(error))
