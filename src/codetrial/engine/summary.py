"""A run's figures, from its stored outcomes."""

import itertools

import msgspec
from msgspec.structs import replace

from codetrial.core import chains
from codetrial.core.attempts import Outcome
from codetrial.core.chat import Reply
from codetrial.core.plans import Condition, Plan, Run, SuiteEntry, TaskEntry
from codetrial.core.records import Record, content_hash
from codetrial.core.results import ChainFigures, Result, Summary
from codetrial.core.tasks import Task
from codetrial.engine import kept_results, robustness
from codetrial.engine.languages import by_language, language_notes
from codetrial.engine.metrics import (
    difference_of,
    failures_of,
    families_of,
    measures_of,
    metrics_of,
    usable_ks,
)
from codetrial.engine.tallies import Count, Tally, total_cost
from codetrial.store.groups import counted_outcomes
from codetrial.store.store import Store

_Place = tuple[int, int]
"""A suite and a condition, by their positions in the plan."""
_KEPT = "results"
_SECURE = (
    "functional_pass@k is for answers that work; pass@k is for those that work and are secure."
)


class Figures(Record):
    results: tuple[Result, ...]
    counts: tuple[dict[str, Count], ...]
    """For each result, by task. Changed prompts are left out."""


def summarise(run: Run, store: Store, stopped: str | None = None, *, keep: bool = False) -> Summary:
    """Only the command that is working on the run may `keep` its results."""
    return summary_of(run, figures_of(run, store, keep=keep), store, stopped)


def figures_of(run: Run, store: Store, *, keep: bool = False) -> Figures:
    if kept := kept_results.recall(_KEPT, run, store, Figures):
        return kept
    tallies = _tallies(run, store)
    if keep and kept_results.is_large(run):
        _keep(run, tallies, store)
    return _figures(run, tallies, store)


def summary_of(run: Run, figures: Figures, store: Store, stopped: str | None = None) -> Summary:
    return Summary(
        run=run.id,
        sandbox=run.sandbox,
        results=figures.results,
        seconds=round(store.seconds(run.id), 3),
        paid_usd=store.paid_usd(run.id),
        stopped=stopped,
    )


def with_pass_at_1(run: Run) -> Run:
    """Pages and reports need it, whichever k the run asked for."""
    ks = run.plan.ks and tuple(sorted({1, *run.plan.ks}))
    return replace(run, plan=replace(run.plan, ks=ks))


def _keep(run: Run, tallies: dict[_Place, Tally], store: Store) -> None:
    from codetrial.engine.decisions.sheets import keep_sheets
    from codetrial.engine.run_list import keep_totals

    for each in {each.plan.ks: each for each in (run, with_pass_at_1(run))}.values():
        kept_results.keep(_KEPT, each, store, _figures(each, tallies, store))
    keep_sheets(run, store)
    keep_totals(run, store)


def _tallies(run: Run, store: Store) -> dict[_Place, Tally]:
    plan = run.plan
    on_inputs = robustness.GRADER in plan.grading.graders
    tallies = {
        (s, c): Tally(robustness.PromptTally(suite), robustness.InputTally() if on_inputs else None)
        for s, suite in enumerate(plan.suites)
        for c in range(len(plan.conditions))
    }
    for outcome, times in counted_outcomes(store, run):
        attempt = outcome.attempt
        task = plan.suites[attempt.suite].tasks[attempt.task]
        tally = tallies[attempt.suite, attempt.condition]
        tally.add(outcome, task, times)
        if outcome.verdict and chains.PASS_DEPTH in outcome.verdict.measures:
            _add_chain(tally, outcome, task, store)
    return tallies


def _add_chain(tally: Tally, outcome: Outcome, entry: TaskEntry, store: Store) -> None:
    if entry.origin:
        return
    task = tally.tasks[outcome.task_id]
    task.levels = task.levels or chains.levels(store.get(entry.hash, Task))
    for turn, exchanges in itertools.groupby(outcome.attempt.exchanges, lambda each: each.step):
        tally.turns[turn].add([store.get(each.reply, Reply) for each in exchanges])


def _figures(run: Run, tallies: dict[_Place, Tally], store: Store) -> Figures:
    return Figures(
        results=tuple(_result(run, place, tallies, store) for place in tallies),
        counts=tuple(tally.counts() for tally in tallies.values()),
    )


def _result(run: Run, place: _Place, tallies: dict[_Place, Tally], store: Store) -> Result:
    plan, tally = run.plan, tallies[place]
    suite, condition = plan.suites[place[0]], plan.conditions[place[1]]
    tasks = list(tally.tasks.values())
    ks, about_ks = usable_ks(plan.ks, tasks)
    robust = tally.prompts.metrics(ks) | (tally.inputs.metrics() if tally.inputs else {})
    plain = {name: value for name, value in metrics_of(tasks, ks).items() if name not in robust}
    cost, passes, originals = total_cost(tally.costs), tally.passes, _originals(suite)
    tokens = tally.input_tokens + tally.output_tokens
    return Result(
        suite=suite.name,
        suite_version=suite.version,
        model=condition.model,
        model_versions=store.replies.model_versions(tally.replies),
        strategy=condition.strategy,
        prompt_version=content_hash(condition.prompts)[:8] if condition.is_asked else "",
        turns=condition.turns,
        settings=_settings(condition),
        tasks=originals,
        suite_tasks=suite.size,
        subset=originals < suite.size,
        attempts=tally.attempts,
        errors=tally.errors,
        unfinished=_unfinished(plan, suite, tally),
        input_tokens=tally.input_tokens,
        output_tokens=tally.output_tokens,
        cost_usd=cost,
        cost_per_solved_usd=cost / passes if cost is not None and passes else None,
        tokens_per_solved=tokens / passes if tokens and passes else None,
        measures=tuple(name for name in measures_of(tasks) if name not in robust),
        integrity="shared" if tally.shared else "separate",
        metrics=plain | robust,
        failures=failures_of(tasks),
        families=families_of(tasks, ks),
        languages=by_language(suite, tally, ks),
        flipping=tuple(name for name, t in tally.tasks.items() if 0 < t.passes < t.samples),
        difference=difference_of(tally, tallies[place[0], 0]) if place[1] else None,
        notes=(*_notes(suite, tally, about_ks), *language_notes(plan, suite)),
        left_out=suite.left_out,
        chains=_chains(plan, place, tallies),
    )


def _originals(suite: SuiteEntry) -> int:
    return len({task.origin or task.id for task in suite.tasks})


def _unfinished(plan: Plan, suite: SuiteEntry, tally: Tally) -> int:
    if plan.kind != "run" and not plan.unanswered_in:
        return tally.ungraded
    return len(suite.tasks) * plan.samples - tally.attempts


def _settings(condition: Condition) -> dict[str, object]:
    settings: dict[str, object] = msgspec.to_builtins(condition.settings)
    if condition.tools != "none":
        settings["tools"] = condition.tools
    if condition.earlier != "own":
        settings["earlier"] = condition.earlier
    if condition.agent:
        settings |= msgspec.to_builtins(condition.agent)
        settings.pop("allow_read", None)
    return settings


def _notes(suite: SuiteEntry, tally: Tally, about_ks: list[str]) -> list[str]:
    notes = []
    if (originals := _originals(suite)) < suite.size:
        notes.append(f"A subset: {originals} of the {suite.size} tasks of {suite.name}.")
    notes += [*about_ks, *tally.prompts.notes(), *(tally.inputs.notes() if tally.inputs else ())]
    notes += suite.notes
    if tally.tampered:
        share = f"{tally.tampered} of {tally.attempts} answers"
        notes.append(f"{share} touched the tests or their runner: see `tampering` in --out.")
    notes += [_SECURE] * any(("check", "functional") in t.numbers for t in tally.tasks.values())
    return notes


def _chains(plan: Plan, place: _Place, tallies: dict[_Place, Tally]) -> ChainFigures | None:
    if not any(task.levels for task in tallies[place].tasks.values()):
        return None
    from codetrial.engine.chain_figures import chain_figures

    condition = plan.conditions[place[1]]
    usual, twin = replace(condition, turns="multi-turn", earlier="own"), None
    if usual != condition and usual in plan.conditions:
        twin = tallies[place[0], plan.conditions.index(usual)]
    return chain_figures(tallies[place], twin, by_turn=condition.turns == "multi-turn")
