"""Which contents a run is made of."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from codetrial.core.attempts import Attempt
from codetrial.core.plans import Run
from codetrial.store.outcomes import PAGE
from codetrial.store.store import Store

_ATTEMPTS = f"""
    SELECT position, id, body FROM attempts WHERE run = ? AND (position, id) > (?, ?)
    ORDER BY position, id LIMIT {PAGE}"""
_GRADES = "SELECT grader, grade FROM grades WHERE attempt = ? ORDER BY id"


class Graded(NamedTuple):
    number: int
    attempt: Attempt
    grades: tuple[tuple[str, str], ...]
    """Each grader and the hash of its grade, oldest first."""


def every_attempt(store: Store, run: str) -> Iterator[Graded]:
    """With those that a resume replaced. By position, and then oldest first."""
    decode, after = msgspec.json.Decoder(Attempt).decode, (-1, 0)
    while rows := store.database.query(_ATTEMPTS, run, *after):
        for _, number, body in rows:
            try:
                attempt = decode(body)
            except (msgspec.DecodeError, UnicodeError):
                raise store.database.damaged(run) from None
            yield Graded(number, attempt, tuple(store.database.query(_GRADES, number)))
        after = rows[-1][:2]


def parts_of(attempt: Attempt, grades: tuple[tuple[str, str], ...]) -> Iterator[tuple[str, str]]:
    """Each content's role and hash."""
    yield "answer", attempt.answer
    if attempt.row is not None:
        yield "sample", attempt.row
    for exchange in attempt.exchanges:
        yield "request", exchange.request
        yield "reply", exchange.reply
    for _, name in grades:
        yield "grade", name


def uses(store: Store, run: Run) -> Iterator[tuple[str, str]]:
    """Each content's hash, and what it is to the run, in words."""
    for suite in run.plan.suites:
        for task in suite.tasks:
            yield task.hash, f"task {task.id}"
    for _, attempt, grades in every_attempt(store, run.id):
        task = run.plan.suites[attempt.suite].tasks[attempt.task]
        for role, name in parts_of(attempt, grades):
            yield name, f"the {role} of {task.id} #{attempt.sample}"
