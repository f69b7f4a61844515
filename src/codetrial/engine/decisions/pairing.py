"""Which condition is compared with which, and on which suites."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from codetrial.core.errors import InputError
from codetrial.core.plans import Condition
from codetrial.engine.decisions.differences import axes
from codetrial.engine.decisions.sheets import Sheet, Side, sides_of
from codetrial.store.store import Store


class Pairing(NamedTuple):
    baseline: Side
    candidate: Side
    sheets: list[tuple[Sheet, Sheet]]


class Pairings(NamedTuple):
    found: list[Pairing]
    candidates: list[Side]
    """All that were named, paired or not."""
    ungraded: list[Pairing]
    """Each is of a suite whose common tasks all lack a verdict on one side or the other."""
    notes: list[str]
    """On what is left out."""


def pairings(names: Sequence[str], store: Store) -> Pairings:
    """A name is `RUN`, `RUN:NUMBER` or `RUN:MODEL`."""
    loaded: dict[str, list[Side]] = {}
    baselines, *others = (_chosen(name, store, loaded) for name in names)
    if not others:
        if len(baselines) == 1:
            raise InputError(f"{names[0]} has one condition. Name a second run to compare it with.")
        baselines, others = baselines[:1], [baselines[1:]]
    found: list[Pairing] = []
    ungraded: list[Pairing] = []
    notes: list[str] = []
    unmatched = dict.fromkeys(baselines)
    for name, candidates in zip(names[1:] or names, others, strict=True):
        matched = [(_match(side, baselines), side) for side in candidates]
        if not any(baseline for baseline, _ in matched):
            raise InputError(
                f"no condition of {names[0]} is like one of {name}. "
                f"Choose the baseline's: {_choices(baselines)}."
            )
        for baseline, side in matched:
            if baseline is None:
                notes.append(f"{side.name} is like no condition of the baseline, and is left out.")
            else:
                unmatched.pop(baseline, None)
                found += _by_suite(baseline, side, notes)
                ungraded += _ungraded(baseline, side)
        if not any(pairing.candidate in candidates for pairing in found):
            raise InputError(
                f"{names[0]} and {name} have no graded task in common: the first has "
                f"{_graded(baselines)}, and the second {_graded(candidates)}. Compare runs of "
                "the same tasks, and finish them first: `codetrial show` lists them."
            )
    notes += (f"{side.name} is like no candidate, and is left out." for side in unmatched)
    named = dict.fromkeys(side for candidates in others for side in candidates)
    return Pairings(found, list(named), ungraded, list(dict.fromkeys(notes)))


def _graded(sides: Sequence[Side]) -> str:
    sheets = (sheet for side in sides for sheet in side.sheets if sheet.tasks)
    examples = {each.suite.name: next(iter(each.tasks)) for each in sheets}
    return " and ".join(f"such as {task} of {suite}" for suite, task in examples.items()) or "none"


def _chosen(name: str, store: Store, loaded: dict[str, list[Side]]) -> list[Side]:
    prefix, colon, which = name.partition(":")
    run = store.find_run(prefix)
    if run.id not in loaded:
        loaded[run.id] = sides_of(run, store)
    sides = loaded[run.id]
    if chosen := [s for s in sides if not colon or which in (str(s.number), s.condition.model)]:
        return chosen
    raise InputError(f"run {run.id} has no condition {which!r}. It has {_choices(sides)}.")


def varying(conditions: Iterable[Condition]) -> list[str]:
    values = [axes(each) for each in conditions]
    return [name for name in values[0] if any(each[name] != values[0][name] for each in values)]


def _choices(sides: Sequence[Side]) -> str:
    shown = varying(side.condition for side in sides) or ["model"]
    return ", ".join(
        f"{side.name} ({', '.join(str(axes(side.condition)[name]) for name in shown)})"
        for side in sides
    )


def _match(candidate: Side, baselines: Sequence[Side]) -> Side | None:
    """The one that agrees with it in all that tells the baseline's conditions apart."""
    names, wanted = varying(b.condition for b in baselines), axes(candidate.condition)
    alike = (b for b in baselines if all(axes(b.condition)[n] == wanted[n] for n in names))
    return next(alike, None)


def _same_suites(baseline: Side, candidate: Side) -> Iterator[tuple[Sheet, Sheet]]:
    if len(baseline.sheets) == len(candidate.sheets) == 1:
        # A suite may have been renamed, or given more tests. Its tasks are known by their ids.
        yield baseline.sheets[0], candidate.sheets[0]
        return
    free = list(baseline.sheets)
    for new in candidate.sheets:
        # Two folders can have one name. The same version comes first, and then the same order.
        if namesakes := [old for old in free if old.suite.name == new.suite.name]:
            same = (old for old in namesakes if old.suite.version == new.suite.version)
            free.remove(old := next(same, namesakes[0]))
            yield old, new


def _ungraded(baseline: Side, candidate: Side) -> Iterator[Pairing]:
    for old, new in _same_suites(baseline, candidate):
        common = {task.id for task in old.planned} & {task.id for task in new.planned}
        if common and not old.tasks.keys() & new.tasks.keys():
            yield Pairing(baseline, candidate, [(old, new)])


def _by_suite(baseline: Side, candidate: Side, notes: list[str]) -> list[Pairing]:
    """With several suites: all together, and then each, so that a gain cannot hide a drop."""
    pairs = [p for p in _same_suites(baseline, candidate) if p[0].tasks.keys() & p[1].tasks.keys()]
    for place, side in enumerate((baseline, candidate)):
        for sheet in side.sheets:
            if not any(pair[place] is sheet for pair in pairs):
                notes.append(
                    f"{sheet.suite.name} in {side.name} is left out: no task is graded in both."
                )
    groups = [pairs] * (len(pairs) > 1) + [[pair] for pair in pairs]
    return [Pairing(baseline, candidate, group) for group in groups]
