"""A run's figures, from its stored outcomes."""

import itertools

import msgspec

from codetrial.core import chains
from codetrial.core.attempts import Outcome
from codetrial.core.chat import Reply
from codetrial.core.plans import Condition, Plan, Run, SuiteEntry, TaskEntry
from codetrial.core.records import content_hash
from codetrial.core.results import Result, Summary
from codetrial.core.tasks import Task
from codetrial.engine import kept_results, robustness
from codetrial.engine.chain_figures import chain_figures
from codetrial.engine.languages import by_language, language_notes
from codetrial.engine.metrics import (
    difference_of,
    failures_of,
    families_of,
    measures_of,
    metrics_of,
    usable_ks,
)
from codetrial.engine.tallies import Tally
from codetrial.store.groups import counted_outcomes
from codetrial.store.store import Store

_Place = tuple[int, int]
"""A suite and a condition, by their positions in the plan."""
_SECURE = (
    "functional_pass@k is for answers that work; pass@k is for those that work and are secure."
)


def summarise(run: Run, store: Store, stopped: str | None = None, *, keep: bool = False) -> Summary:
    """Only the command that is working on the run may `keep` its results."""
    results = kept_results.recall(run, store) or _results(run, store)
    if keep:
        kept_results.keep(run, store, results)
    return Summary(
        run=run.id,
        sandbox=run.sandbox,
        results=results,
        seconds=round(store.seconds(run.id), 3),
        paid_usd=store.paid_usd(run.id),
        stopped=stopped,
    )


def _results(run: Run, store: Store) -> tuple[Result, ...]:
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
    return tuple(_result(run, place, tallies, store) for place in tallies)


def _add_chain(tally: Tally, outcome: Outcome, entry: TaskEntry, store: Store) -> None:
    if entry.origin:
        return
    task = tally.tasks[outcome.task_id]
    task.levels = task.levels or chains.levels(store.get(entry.hash, Task))
    for turn, exchanges in itertools.groupby(outcome.attempt.exchanges, lambda each: each.step):
        tally.turns[turn].add([store.get(each.reply, Reply) for each in exchanges])


def _result(run: Run, place: _Place, tallies: dict[_Place, Tally], store: Store) -> Result:
    plan, tally = run.plan, tallies[place]
    suite, condition = plan.suites[place[0]], plan.conditions[place[1]]
    tasks = list(tally.tasks.values())
    ks, about_ks = usable_ks(plan.ks, tasks)
    robust = tally.prompts.metrics(ks) | (tally.inputs.metrics() if tally.inputs else {})
    plain = {name: value for name, value in metrics_of(tasks, ks).items() if name not in robust}
    cost, passes, originals = _cost(tally), tally.passes, _originals(suite)
    tokens = tally.input_tokens + tally.output_tokens
    twin, notes = _twin(plan, place, tallies), _notes(suite, tally, about_ks)
    notes += language_notes(plan, suite)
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
        notes=tuple(notes),
        left_out=suite.left_out,
        chains=chain_figures(tally, twin, by_turn=condition.turns == "multi-turn"),
    )


def _originals(suite: SuiteEntry) -> int:
    return len({task.origin or task.id for task in suite.tasks})


def _cost(tally: Tally) -> float | None:
    costs = [cost for cost in tally.costs if cost is not None]
    return sum(costs) if costs and len(costs) == len(tally.costs) else None


def _unfinished(plan: Plan, suite: SuiteEntry, tally: Tally) -> int:
    if plan.kind != "run":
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


def _twin(plan: Plan, place: _Place, tallies: dict[_Place, Tally]) -> Tally | None:
    """The condition that differs only in being multi-turn on its own code."""
    condition = plan.conditions[place[1]]
    twin = msgspec.structs.replace(condition, turns="multi-turn", earlier="own")
    if twin == condition or twin not in plan.conditions:
        return None
    return tallies[place[0], plan.conditions.index(twin)]
