"""Does an answer's time grow faster with the input than the reference's?"""

import contextlib
from dataclasses import dataclass, replace

import msgspec

from codetrial.graders.efficiency.measuring import Cost, Subject, UnmeasurableError, side_by_side
from codetrial.graders.efficiency.workload import Call, Ladder
from codetrial.stats import ratios

_ENOUGH_SECONDS, _AIM_SECONDS, _MOST_SECONDS = 0.02, 0.08, 0.3
_NOISE_SECONDS, _SUSPECT_SECONDS, _SUSPECT_RATIO = 0.0003, 0.002, 2.5
_FIRST_SIZE, _SIZE_GAP, _MOST_FAILURES, _REPEATS = 16, 32, 3, 3
_LARGEST_SMALL_SIZE = 1100
_FASTEST_PACE = 4.0
"""A machine may be up to this many times faster than it was when the ladder was made."""
_NAMES = {0: "constant", 1: "linear", 2: "quadratic", 3: "cubic"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Climb:
    """The largest size at which the answer was seen to return the right result."""

    ladder: Ladder
    rung: int
    cost: Cost
    failed_at: int | None

    @property
    def size(self) -> int:
        return self.ladder.rungs[self.rung][0]

    @property
    def call(self) -> Call:
        return self.ladder.rungs[self.rung][1]


def climb(answer: Subject, ladder: Ladder) -> Climb | None:
    """Up until its time is plain to see, and back by halves from a size that is too much."""
    sizes = [size for size, _ in ladder.rungs]
    seconds = _MOST_SECONDS + 2 * answer.overhead([]).seconds
    limits = msgspec.structs.replace(answer.limits, cpu_seconds=seconds, wall_seconds=seconds)
    hurried = replace(answer, limits=limits)
    good, bad, failures, cost = -1, len(sizes), 0, Cost(0.0, 0)
    rung = _last_within(sizes, _FIRST_SIZE)
    while good < rung < bad and failures < _MOST_FAILURES and cost.seconds < _ENOUGH_SECONDS:
        try:
            cost, good = hurried.once([ladder.rungs[rung][1]]), rung
        except UnmeasurableError:
            bad, failures = rung, failures + 1
        if failures:
            rung = (good + bad) // 2
        else:
            # As far as a quadratic answer could go in the time aimed at.
            reach = (_AIM_SECONDS / max(cost.seconds, _NOISE_SECONDS)) ** 0.5
            rung = max(_last_within(sizes, sizes[good] * reach), good + 1)
    failed_at = sizes[bad] if failures else None
    return Climb(ladder=ladder, rung=good, cost=cost, failed_at=failed_at) if good >= 0 else None


def _last_within(sizes: list[int], most: float) -> int:
    return max(sum(size <= most for size in sizes) - 1, 0)


def finding(answer: Subject, reference: Subject, top: Climb) -> str:
    """In words. One reading raises the suspicion; repeated ones at two sizes decide."""
    rungs = top.ladder.rungs
    smaller = min(top.size / _SIZE_GAP, _LARGEST_SMALL_SIZE)
    size, call = rungs[_last_within([n for n, _ in rungs], smaller)]
    with contextlib.suppress(UnmeasurableError):
        if size == top.size or not _looks_slow(top, reference):
            return ""
        answer, reference = (each.probed([call])[0] for each in (answer, reference))
        small, large = (side_by_side(answer, reference, [c], _REPEATS) for c in (call, top.call))
        return _judge(top.ladder.words, (size, top.size), small, large)
    return ""


def _looks_slow(top: Climb, reference: Subject) -> bool:
    """Where the machine's change of speed could decide it, the reference is timed again."""
    bar, then = top.cost.seconds / _SUSPECT_RATIO, top.call.reference_seconds
    if top.cost.seconds < _SUSPECT_SECONDS or then > _FASTEST_PACE * bar:
        return False
    return then <= bar or reference.once([top.call]).seconds <= bar


def _judge(words: str, sizes: tuple[int, int], *costs: list[tuple[Cost, Cost]]) -> str:
    small, large = ([a.seconds / r.seconds for a, r in pairs] for pairs in costs)
    if not ratios.outgrows(small, large):
        return ""
    answer, reference = (
        ratios.power(sizes, *(ratios.middle([p[side].seconds for p in pairs]) for pairs in costs))
        for side in (0, 1)
    )
    if _kind(answer) == _kind(reference):
        return ""
    return (
        f"{words} is {_name(answer)} where the reference is {_name(reference)}: "
        f"{ratios.middle(small):,.1f} times its time at n = {sizes[0]:,}, "
        f"and {ratios.middle(large):,.1f} times at n = {sizes[1]:,}"
    )


def _kind(power: float) -> str:
    if 0.3 < power < 0.65:
        return "sublinear"
    return _NAMES.get(max(round(power), 0), "worse than cubic")


def _name(power: float) -> str:
    return _kind(power) + (f" (n^{max(power, 0):.1f})" if round(power) <= 3 else "")
