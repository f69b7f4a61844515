"""A run's attempts, with those of one task that were graded alike taken together."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import msgspec

from codetrial.core.attempts import Outcome
from codetrial.core.plans import Run
from codetrial.core.records import Record
from codetrial.store.outcomes import PAGE
from codetrial.store.store import Store

T = TypeVar("T")
_GROUPS = """
    SELECT min(position), id, body, count(*), count(body_asked), count(cost), total(cost),
        count(usage), total(json_extract(usage, '$.input_tokens'))
            + total(json_extract(usage, '$.output_tokens')), total(latency)
    FROM (
        SELECT position, id, body,
            json_extract(body, '$.suite', '$.condition', '$.task') AS place,
            json_type(body, '$.exchanges') AS body_asked, json_extract(body, '$.usage') AS usage,
            json_extract(body, '$.cost_usd') AS cost,
            json_extract(body, '$.latency_seconds') AS latency,
            (SELECT group_concat(grader || ' ' || grade) FROM grades WHERE attempt = latest.id)
                AS grades
        FROM (
            SELECT position, max(id) AS id, CAST(body AS TEXT) AS body FROM attempts WHERE run = ?
            GROUP BY position) AS latest)
    GROUP BY place, grades ORDER BY 1"""
_WITH_GRADES = """
    SELECT position, attempts.id, body, grader || ' ' || grade
    FROM attempts LEFT JOIN grades ON attempt = attempts.id WHERE run = ?
    ORDER BY position, attempts.id, grades.id"""
_ANY_ASKED = """
    SELECT 1 FROM attempts WHERE run = ? AND (
        instr(body, CAST('"exchanges"' AS BLOB)) OR instr(body, CAST('"usage"' AS BLOB))) LIMIT 1"""


class Group(Record):
    outcome: Outcome
    """The first of them."""
    count: int
    asked: int
    """How many of them asked a model. The rest of the fields are totals."""
    cost_usd: float | None
    tokens: float | None
    latency_seconds: float


class Place(Record, gc=False):
    """The part of an attempt that a list needs, which is far quicker to read."""

    position: int
    task: int
    sample: int
    answer: str
    suite: int = 0
    condition: int = 0


def counted_outcomes(store: Store, run: Run) -> Iterator[tuple[Outcome, int]]:
    """With how many each stands for: one, where replies or samples' places tell them apart."""
    changed = any(task.origin for suite in run.plan.suites for task in suite.tasks)
    if changed or store.database.query(_ANY_ASKED, run.id):
        return ((outcome, 1) for _, outcome in store.outcomes(run))
    return ((group.outcome, group.count) for group in groups(store, run))


def groups(store: Store, run: Run) -> Iterator[Group]:
    """In order of their first attempts."""
    # Together, or a run that is going on could be counted at one moment and read at another.
    with store.database.snapshot() as connection:
        rows = connection.execute(_GROUPS, (run.id,))
        while page := rows.fetchmany(PAGE):
            grades = store.outcomes.grades_of([row[1] for row in page])
            for _, number, body, count, asked, priced, cost, counted, tokens, latency in page:
                yield Group(
                    outcome=store.outcomes.decode(run, body, grades.get(number, {})),
                    count=count,
                    asked=asked,
                    cost_usd=cost if priced >= asked else None,
                    tokens=tokens if counted >= asked else None,
                    latency_seconds=latency,
                )


def places(store: Store, run: Run, describe: Callable[[Outcome], T]) -> Iterator[tuple[Place, T]]:
    """In order of position, each with what `describe` made of one attempt of its group."""
    decode = msgspec.json.Decoder(Place).decode
    known: dict[tuple[object, ...], T] = {}
    with store.database.snapshot() as connection:
        rows = _newest(connection.execute(_WITH_GRADES, (run.id,)))
        while page := list(itertools.islice(rows, PAGE)):
            try:
                found = [decode(row[1]) for row in page]
            except (msgspec.DecodeError, UnicodeError, TypeError):
                raise store.database.damaged(run.id) from None
            keys = [(p.suite, p.condition, p.task, r[2]) for p, r in zip(found, page, strict=True)]
            new = {key: row for key, row in zip(keys, page, strict=True) if key not in known}
            grades = store.outcomes.grades_of([row[0] for row in new.values()])
            for key, (number, body, _) in new.items():
                known[key] = describe(store.outcomes.decode(run, body, grades.get(number, {})))
            yield from zip(found, map(known.__getitem__, keys), strict=True)


def _newest(rows: Iterable[tuple[int, int, bytes, str]]) -> Iterator[tuple[int, bytes, str]]:
    """Each position's newest attempt: its number, its body, and text that names its grades.

    SQLite takes twice as long to work this out.
    """
    at: int | None = None
    newest: tuple[int, bytes, str] = (0, b"", "")
    for position, number, body, grade in rows:
        if at is not None and position != at:
            yield newest
        at, newest = position, (number, body, newest[2] + grade if number == newest[0] else grade)
    if at is not None:
        yield newest
