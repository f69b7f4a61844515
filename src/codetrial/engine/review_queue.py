"""Which attempts most need a person."""

import heapq
from collections.abc import Iterator, Sequence

from codetrial.core.records import Record
from codetrial.engine.reviews import Standings, as_filed
from codetrial.engine.surveys import Line, Survey

REASONS = (
    "Reviewers disagree",
    "Overruled by one reviewer",
    "Passes, with findings",
    "Looks right, but fails",
    "Needs a second opinion",
    "Other samples get another verdict",
    "Fails",
    "Passes",
)
"""The most pressing first."""


class Waiting(Record):
    run: str
    position: int
    task_id: str
    sample: int
    model: str
    status: str
    reason: str


class Queue(Record):
    total: int
    attempts: tuple[Waiting, ...]


def queue(surveys: Sequence[Survey], standings: Standings, reviewer: str, most: int) -> Queue:
    """Leaves out what this reviewer has seen, and what two reviewers have settled."""
    waiting = [
        (rank, order, line.position, line)
        for order, survey in enumerate(surveys)
        for rank, line in _ranked(survey, standings, as_filed(reviewer).casefold())
    ]
    first = tuple(
        Waiting(
            run=line.run,
            position=position,
            task_id=line.task_id,
            sample=line.sample,
            model=surveys[order].summary.results[line.result].model,
            status=line.status,
            reason=REASONS[rank],
        )
        for rank, order, position, line in heapq.nsmallest(most, waiting)
    )
    return Queue(total=len(waiting), attempts=first)


def _ranked(survey: Survey, standings: Standings, reviewer: str) -> Iterator[tuple[int, Line]]:
    """Of samples with the same answer, only one is offered: a reviewed one, where there is one."""

    def likeness(line: Line) -> tuple[int, str, str]:
        # Two suites may give one task other tests, as HumanEval and HumanEval+ do.
        return line.result // len(survey.run.plan.conditions), line.task_id, line.answer

    lines = (survey.line_at(position) for run, position, _ in standings if run == survey.run.id)
    reviewed = {line.position: line for line in lines if line and line.key in standings}
    seen = set(map(likeness, reviewed.values()))
    for line in survey.lines:
        if line.passed is None:
            continue
        standing = standings.get(line.key) if line.position in reviewed else None
        if standing is None and (like := likeness(line)) not in seen:
            seen.add(like)
            yield _rank_unseen(line, survey), line
        elif standing and reviewer not in standing.reviewers:
            if standing.verdict == "split":
                yield 0, line
            elif standing.overrules(line.passed) and len(standing.verdicts) == 1:
                yield 1, line
            elif len(standing.reviewers) == 1:
                yield 4, line


def _rank_unseen(line: Line, survey: Survey) -> int:
    if line.passed and line.findings:
        return 2
    if line.misleads:
        return 3
    count = survey.counts[line.result].get(line.task_id)
    if count and 0 < count.passes < count.samples:
        return 5
    return 7 if line.passed else 6
