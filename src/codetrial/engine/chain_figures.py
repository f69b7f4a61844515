"""The figures that only chains have: by the shape of the call tree, by turn, and by protocol."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from codetrial.core import chains
from codetrial.core.attempts import Grade
from codetrial.core.results import ChainFigures, ChainGroup, Estimate, TurnFigures
from codetrial.core.tasks import Task
from codetrial.engine.metrics import metrics_of
from codetrial.engine.tallies import Tally, TaskTally
from codetrial.stats import intervals

_CRITERIA = {"pass@1": None, f"{chains.LAST}_pass@1": chains.LAST}


def chain_figures(tally: Tally, twin: Tally | None, *, by_turn: bool) -> ChainFigures:
    """`twin` is the same condition under the default protocol, where the run has that too."""
    tasks = [task for task in tally.tasks.values() if task.levels]
    return ChainFigures(
        by_turns=_groups(tasks, len),
        by_depth=_groups(tasks, max),
        by_complexity=_groups(tasks, lambda levels: round(len(levels) / max(levels), 2)),
        turns=_turns(tasks, tally, spent=by_turn),
        gap=_gap(tally, twin) if twin else {},
    )


def _groups(
    tasks: Sequence[TaskTally], shape: Callable[[Sequence[int]], float]
) -> tuple[ChainGroup, ...]:
    groups = defaultdict(list)
    for task in tasks:
        groups[shape(task.levels)].append(task)
    return tuple(
        ChainGroup(value=value, tasks=len(group), metrics=metrics_of(group, [1]))
        for value, group in sorted(groups.items())
    )


def _turns(tasks: Sequence[TaskTally], tally: Tally, *, spent: bool) -> tuple[TurnFigures, ...]:
    figures = []
    for turn in range(max(len(task.levels) for task in tasks)):
        reaching = [task for task in tasks if len(task.levels) > turn]
        spending = tally.turns.get(turn) if spent else None
        tokens_in, tokens_out, cost = spending.means() if spending else (None, None, None)
        figures.append(
            TurnFigures(
                turn=turn + 1,
                tasks=len(reaching),
                passed=intervals.rate([task.share(chains.step_score(turn)) for task in reaching]),
                input_tokens=tokens_in,
                output_tokens=tokens_out,
                cost_usd=cost,
            )
        )
    return tuple(figures)


def _gap(tally: Tally, twin: Tally) -> dict[str, Estimate]:
    pairs = [(t, twin.tasks[n]) for n, t in tally.tasks.items() if t.levels and n in twin.tasks]
    return {
        name: intervals.paired_difference([a.share(score) - b.share(score) for a, b in pairs])
        for name, score in _CRITERIA.items()
        if pairs
    }


def outline(task: Task, verdict: Grade | None) -> list[dict[str, Any]]:
    """A chain's functions in turn order, each with its verdict. Any other task has none."""
    if not chains.is_chain(task):
        return []
    results = {check.name: check for check in verdict.checks} if verdict else {}
    scores = verdict.scores if verdict else {}
    functions = []
    for turn, (step, level) in enumerate(zip(task.steps, chains.levels(task), strict=True)):
        name, result = chains.calls_of(step).function, results.get(chains.step_score(turn))
        reused = {each: scores.get(chains.reuse_score(name, each)) for each in step.depends_on}
        functions.append(
            {
                "name": name,
                "defines": step.brief.entry_points,
                "turn": turn + 1,
                "level": level,
                "status": result.status if result else None,
                "detail": result.detail if result else "",
                "reused": {k: None if v is None else bool(v) for k, v in reused.items()},
            }
        )
    return functions
