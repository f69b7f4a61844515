"""How far reviewers agree, with each other and with the machine."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from codetrial.core.records import Record
from codetrial.engine.reviews import Standing
from codetrial.stats.reviewers import alpha, share_agreeing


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
