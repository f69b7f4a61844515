"""`show --trend`: one model's results over time, and where they drifted."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Literal

from msgspec.structs import replace

from codetrial.core.errors import InputError
from codetrial.core.plans import Run
from codetrial.core.records import Record, content_hash
from codetrial.core.results import Estimate
from codetrial.engine.decisions.comparing import ks_in, verdict_of
from codetrial.engine.decisions.differences import Difference, axes, differences
from codetrial.engine.decisions.sheets import COST, Sheet, Side, sides_of
from codetrial.engine.languages import languages_of
from codetrial.engine.tallies import total_cost
from codetrial.stats import intervals, paired
from codetrial.store.store import Store

_REFERENCE_RUNS = 5
_MOST_CORRECTED_FOR = 5
_CHANGES_NOT_SERIES = ("system", "seed", "max_tokens")


class Point(Record, omit_defaults=False):
    run: str
    created: str
    tasks: int
    value: Estimate
    cost_usd: float | None
    cached: bool
    """Replies came from the cache, so it says nothing new about the model."""
    changed: tuple[Difference, ...]
    """Since the run before."""
    reference: str | None = None
    """The first of the runs that it is compared with."""
    difference: Estimate | None = None
    p_value: float | None = None
    drift: Literal["up", "down"] | None = None


class Series(Record, omit_defaults=False):
    suite: str
    languages: tuple[str, ...]
    model: str
    settings: dict[str, object]
    metric: str
    points: tuple[Point, ...]
    unmeasured: str | None
    """The newest run, where it is no point: it has no verdict, or lacks the metric."""


class Wanted(Record):
    metric: str
    last: int
    models: tuple[str, ...] = ()
    suites: tuple[str, ...] = ()
    like: Run | None = None


_Place = tuple[Run, int, int]
"""A run, and the numbers of a condition and a suite in it."""


def trends(store: Store, wanted: Wanted) -> list[Series]:
    """A rescore is of old answers, so it is no point in a trend."""
    places: dict[str, list[_Place]] = {}
    runs = sorted(store.runs(), key=lambda run: run.created)
    _require_runs_of(wanted, runs)
    for run in runs:
        if run.plan.kind != "rescore":
            for key, place in _places(run, wanted):
                places.setdefault(key, []).append(place)
    if wanted.like:
        own = dict(_places(wanted.like, wanted))
        places = {key: each for key, each in places.items() if key in own}
    loaded: dict[str, list[Side]] = {}
    found = [_series(each, wanted, store, loaded) for each in places.values()]
    found = [series for series in found if series.points]
    if not found and (places or wanted.models or wanted.suites or wanted.like):
        lack = f"has a rate {wanted.metric!r}" if places else "is of that model and suite"
        raise InputError(f"no run {lack}. `codetrial show` lists the runs.")
    return found


def _require_runs_of(wanted: Wanted, runs: Sequence[Run]) -> None:
    """Of each name, or a slip in one of several would leave it unwatched."""
    models = {condition.model for run in runs for condition in run.plan.conditions}
    suites = {suite.name for run in runs for suite in run.plan.suites}
    if absent := (set(wanted.models) - models) | (set(wanted.suites) - suites):
        raise InputError(f"no run is of {min(absent)!r}. `codetrial show` lists the runs.")


def _places(run: Run, wanted: Wanted) -> Iterator[tuple[str, _Place]]:
    for c, condition in enumerate(run.plan.conditions):
        fixed = {k: v for k, v in axes(condition).items() if k not in _CHANGES_NOT_SERIES}
        for s, suite in enumerate(run.plan.suites):
            if condition.model in (wanted.models or [condition.model]) and suite.name in (
                wanted.suites or [suite.name]
            ):
                yield content_hash((suite.name, languages_of([suite]), fixed)), (run, c, s)


def _series(
    places: Sequence[_Place], wanted: Wanted, store: Store, loaded: dict[str, list[Side]]
) -> Series:
    """From the first run, however few are shown: else slow drift would move its own reference."""
    follower = _Follower(wanted.metric)
    for run, c, s in places:
        if run.id not in loaded:
            loaded[run.id] = sides_of(run, store)
        side = loaded[run.id][c]
        follower.add(side, side.sheets[s], any(each.cached for each in loaded[run.id]))
    run, c, s = places[-1]
    condition, newest = run.plan.conditions[c], loaded[run.id][c].name
    defaults = axes(type(condition)(model=condition.model))
    return Series(
        suite=run.plan.suites[s].name,
        languages=tuple(languages_of([run.plan.suites[s]])),
        model=condition.model,
        settings={
            name: value
            for name, value in axes(condition).items()
            if value != defaults[name] and name not in _CHANGES_NOT_SERIES
        },
        metric=wanted.metric,
        points=tuple(follower.points[-wanted.last :]),
        unmeasured=None if any(point.run == newest for point in follower.points) else newest,
    )


class _Follower:
    """Each run is compared with the first few since the last drift, so that small steps add up."""

    def __init__(self, metric: str) -> None:
        self._metric = metric
        self._reference: dict[str, list[float]] = {}
        """By the task's hash: a changed test is no drift of the model."""
        self._since, self._looks = "", 0
        self._previous: tuple[Side, Sheet] | None = None
        self.points: list[Point] = []

    def add(self, side: Side, sheet: Sheet, cached: bool) -> None:
        figures = {t.entry.hash: t.figures(ks_in(self._metric)) for t in sheet.tasks.values()}
        values = {task: f[self._metric] for task, f in figures.items() if self._metric in f}
        if not values or self._metric in sheet.measures:
            return
        before, self._previous = self._previous, (side, sheet)
        point = Point(
            run=side.name,
            created=side.run.created,
            tasks=len(values),
            value=intervals.rate(list(values.values())),
            cost_usd=total_cost([each.get(COST) for each in figures.values()]),
            cached=cached,
            changed=tuple(differences(before[0], side, [(before[1], sheet)])) if before else (),
        )
        self.points.append(point if cached else self._tested(point, values))

    def _tested(self, point: Point, values: dict[str, float]) -> Point:
        reference = self._reference
        known = (task for task in values if task in reference)
        # Rounded, so that a mean of equal values is no change.
        steps = [round(values[task] - fmean(reference[task]), 12) for task in known]
        if steps:
            self._looks += 1
            found = paired.of_rates(steps, min(self._looks, _MOST_CORRECTED_FOR))
            point = replace(
                point,
                reference=self._since,
                difference=found.difference,
                p_value=found.p_value,
                drift={"better": "up", "worse": "down"}.get(verdict_of(found.difference)),
            )
        if point.drift or not steps:
            self._since, self._looks = point.run, 0
        if point.drift:
            reference.clear()
        for task, value in values.items():
            if len(earlier := reference.setdefault(task, [])) < _REFERENCE_RUNS:
                earlier.append(value)
        return point
