"""A run's attempts, with those of one task that were graded alike counted together in SQL."""

import itertools
from collections.abc import Iterator

from codetrial.core.attempts import Outcome
from codetrial.core.plans import Run
from codetrial.core.records import Record
from codetrial.store.outcomes import PAGE
from codetrial.store.store import Store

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
        while page := list(itertools.islice(rows, PAGE)):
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
