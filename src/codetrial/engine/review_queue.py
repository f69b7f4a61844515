"""Which attempts most need a person, and how far the people agree."""

import heapq
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from codetrial.core.records import Record
from codetrial.engine.reviews import Standing, Standings
from codetrial.engine.surveys import Line, Survey
from codetrial.stats.reviewers import alpha, share_agreeing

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


class Measure(Record, omit_defaults=False):
    attempts: int
    """Those that two or more reviewers have rated."""
    share: float | None
    """Of pairs of ratings, the share that are the same."""
    alpha: float | None
    """Krippendorff's."""


class Pair(Record):
    reviewers: tuple[str, str]
    attempts: int
    same: int


class Agreement(Record):
    verdicts: Measure
    readability: Measure
    pairs: tuple[Pair, ...]
    """On verdicts."""
    given: int
    upheld: int
    """Of the verdicts that reviewers have given where the machine has one, those that match it."""


def queue(surveys: Sequence[Survey], standings: Standings, reviewer: str, most: int) -> Queue:
    """Leaves out what this reviewer has seen, and what two reviewers have settled."""
    waiting = [
        (rank, order, line.position, line)
        for order, survey in enumerate(surveys)
        for rank, line in _ranked(survey, standings, reviewer.casefold())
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
    lines = (survey.line_at(position) for run, position, _ in standings if run == survey.run.id)
    reviewed = {line.position: line for line in lines if line and line.key in standings}
    seen = {(line.task_id, line.answer) for line in reviewed.values()}
    for line in survey.lines:
        if line.passed is None:
            continue
        standing = standings.get(line.key) if line.position in reviewed else None
        if standing is None and (line.task_id, line.answer) not in seen:
            seen.add((line.task_id, line.answer))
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


def agreement(standings: Iterable[Standing]) -> Agreement:
    reviewed = list(standings)
    names: dict[str, str] = {}
    pairs: defaultdict[tuple[str, str], Counter[bool]] = defaultdict(Counter)
    with_machine: Counter[bool] = Counter()
    for standing in reviewed:
        given = sorted((names.setdefault(n.casefold(), n), v) for n, v in standing.verdicts.items())
        for (one, verdict), (other, second) in itertools.combinations(given, 2):
            pairs[one, other][verdict == second] += 1
        if (machine := standing.reviews[-1].review.machine) != "error":
            with_machine.update((verdict == "pass") == (machine == "pass") for _, verdict in given)
    return Agreement(
        verdicts=_measure([[v == "pass" for v in each.verdicts.values()] for each in reviewed]),
        readability=_measure([list(each.ratings.values()) for each in reviewed]),
        pairs=tuple(
            Pair(reviewers=both, attempts=count.total(), same=count[True])
            for both, count in sorted(pairs.items())
        ),
        given=with_machine.total(),
        upheld=with_machine[True],
    )


def _measure(items: Sequence[Sequence[int]]) -> Measure:
    shared = sum(len(ratings) > 1 for ratings in items)
    return Measure(attempts=shared, share=share_agreeing(items), alpha=alpha(items))
