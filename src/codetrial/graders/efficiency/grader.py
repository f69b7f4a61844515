"""`--grade efficiency`: CPU time, peak memory and growth, relative to the reference."""

import functools
from collections.abc import Sequence

import msgspec

from codetrial.core.attempts import Grade
from codetrial.core.limits import MEBIBYTE
from codetrial.graders.base import Submission, Workshop
from codetrial.graders.efficiency import growth
from codetrial.graders.efficiency.measuring import Cost, Subject, UnmeasurableError, side_by_side
from codetrial.graders.efficiency.workload import Workload, find_workload
from codetrial.graders.per_task import grade_per_task
from codetrial.stats import ratios

SCALES = "scales_like_reference"
"""The score: no input was found on which the answer's time grows faster than the reference's."""
_REPEATS, _MEMORY_REPEATS = 5, 3
_MEMORY_FLOOR = MEBIBYTE
"""Added to both sides, because a few pages more or fewer say nothing."""
_TELLING_SIZE = 256
_LEAST_SECONDS = 3.0
_TASKS_AT_ONCE = 32
_NO_CALLS = "not measured: the tests make no call on plain data with a repeatable result"


class Efficiency:
    def grade(self, submissions: Sequence[Submission], workshop: Workshop) -> Sequence[Grade]:
        return grade_per_task(
            submissions,
            workshop,
            find_workload,
            _grade,
            statuses=("pass",),
            otherwise=Grade(),
            tasks_at_once=_TASKS_AT_ONCE,
        )


def _grade(submission: Submission, load: Workload | None, shop: Workshop) -> Grade:
    if load is None or not load.calls:
        return Grade(detail=_NO_CALLS)
    task = submission.task
    own = shop.limits(task)
    seconds = max(own.cpu_seconds, _LEAST_SECONDS)
    subject = functools.partial(
        Subject,
        sandbox=shop.sandbox,
        main_file=task.brief.answer_file,
        limits=msgspec.structs.replace(own, cpu_seconds=seconds, output_bytes=0),
        options=load.options,
    )
    try:
        return _measure(subject(tree=submission.answer.tree), subject(tree=task.reference), load)
    except UnmeasurableError:
        return Grade(detail="not measured: its calls, made again, do not match the reference's")


def _measure(answer: Subject, reference: Subject, load: Workload) -> Grade:
    reference, calls = reference.probed(load.calls)
    if not calls:
        return Grade(detail=_NO_CALLS)
    answer, calls = answer.probed(calls)
    if not calls:
        raise UnmeasurableError
    costs = side_by_side(answer, reference, calls, _REPEATS)
    found, climbs = "", []
    for ladder in load.ladders:
        if not found and (top := growth.climb(answer, ladder)):
            climbs.append(top)
            found = growth.finding(answer, reference, top)
    times = [mine.seconds / theirs.seconds for mine, theirs in costs]
    memories, where = _memory(answer, reference, costs, climbs)
    tried = bool(found) or _went_far(climbs, len(load.ladders))
    lines = [
        found or _no_finding(climbs, tried),
        f"CPU time is {_spread(times)} on {len(calls)} of the tests' inputs",
        f"peak memory is {_spread(memories)} {where}",
    ]
    return Grade(
        detail="\n".join(lines),
        scores={SCALES: float(not found)} if tried else {},
        measures={
            "time_ratio": ratios.middle(times),
            "time_spread_ratio": max(times) / min(times),
            "memory_ratio": ratios.middle(memories),
        },
    )


def _went_far(climbs: list[growth.Climb], ladders: int) -> bool:
    """Being right on one kind of large input says nothing of a kind that it gets wrong."""
    stuck = any(top.failed_at and top.size < _TELLING_SIZE for top in climbs)
    far = any(top.size >= _TELLING_SIZE for top in climbs)
    return far and not stuck and len(climbs) == ladders


def _memory(
    answer: Subject, reference: Subject, costs: list[tuple[Cost, Cost]], climbs: list[growth.Climb]
) -> tuple[list[float], str]:
    """Where most is used: the tests' inputs are often too small to show any."""

    def most(pairs: list[tuple[Cost, Cost]]) -> int:
        return min(max(cost.memory_bytes for cost in pair) for pair in pairs)

    where = "on those inputs"
    if top := max(climbs, key=lambda top: (top.cost.memory_bytes, top.size), default=None):
        calls = [top.call]
        large = [(answer.once(calls), reference.once(calls)) for _ in range(_MEMORY_REPEATS)]
        if most(large) > most(costs):
            costs, where = large, f"at n = {top.size:,}"
    return [
        (mine.memory_bytes + _MEMORY_FLOOR) / (theirs.memory_bytes + _MEMORY_FLOOR)
        for mine, theirs in costs
    ], where


def _spread(values: list[float]) -> str:
    between = f"{min(values):,.2f} to {max(values):,.2f} in {len(values)} repeats"
    return f"{ratios.middle(values):,.2f} times the reference's ({between})"


def _no_finding(climbs: list[growth.Climb], tried: bool) -> str:
    if not tried:
        return "growth not judged: no large inputs were found, or it gets some of them wrong"
    text = f"grows no faster than the reference up to n = {max(top.size for top in climbs):,}"
    failed = min((top.failed_at for top in climbs if top.failed_at), default=None)
    return text + (f"; one input of n = {failed:,} got no right result in time" if failed else "")
