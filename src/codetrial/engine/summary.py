"""A run's figures, from its stored outcomes."""

import msgspec

from codetrial.core.chat import Reply
from codetrial.core.plans import Run
from codetrial.core.records import content_hash
from codetrial.core.results import Result, Summary
from codetrial.engine import robustness
from codetrial.engine.metrics import difference_of, failures_of, families_of, metrics_of, usable_ks
from codetrial.engine.tallies import Tally
from codetrial.store.store import Store

_VERSIONS_SAMPLED = 20
_SECURE = (
    "functional_pass@k is for answers that work; pass@k is for those that work and are secure."
)


def summarise(run: Run, store: Store, stopped: str | None = None) -> Summary:
    plan = run.plan
    on_inputs = robustness.GRADER in plan.grading.graders
    tallies = {
        (s, c): Tally(robustness.PromptTally(suite), robustness.InputTally() if on_inputs else None)
        for s, suite in enumerate(plan.suites)
        for c in range(len(plan.conditions))
    }
    for _, outcome in store.outcomes(run):
        attempt = outcome.attempt
        task = plan.suites[attempt.suite].tasks[attempt.task]
        tallies[attempt.suite, attempt.condition].add(outcome, task)
    return Summary(
        run=run.id,
        sandbox=run.sandbox,
        results=tuple(_result(run, place, tallies, store) for place in tallies),
        seconds=round(store.seconds(run.id), 3),
        paid_usd=store.paid_usd(run.id),
        stopped=stopped,
    )


def _result(
    run: Run, place: tuple[int, int], tallies: dict[tuple[int, int], Tally], store: Store
) -> Result:
    plan, tally = run.plan, tallies[place]
    suite, condition = plan.suites[place[0]], plan.conditions[place[1]]
    tasks = list(tally.tasks.values())
    ks, notes = usable_ks(plan.ks, tasks)
    costs = [cost for cost in tally.costs if cost is not None]
    cost = sum(costs) if costs and len(costs) == len(tally.costs) else None
    tokens = tally.input_tokens + tally.output_tokens
    passes, originals = tally.passes, len({task.origin or task.id for task in suite.tasks})
    if originals < suite.size:
        notes.insert(0, f"A subset: {originals} of the {suite.size} tasks of {suite.name}.")
    robust = tally.prompts.metrics(ks) | (tally.inputs.metrics() if tally.inputs else {})
    notes += [*tally.prompts.notes(), *(tally.inputs.notes() if tally.inputs else ()), *suite.notes]
    notes += [_SECURE] * any(("check", "functional") in task.numbers for task in tasks)
    measured = {n: n for t in tasks for kind, n in t.numbers if kind == "measure"}
    plain = {name: value for name, value in metrics_of(tasks, ks).items() if name not in robust}
    planned = (
        len(suite.tasks) * plan.samples if plan.kind == "run" else tally.attempts + tally.ungraded
    )
    sampled = tally.replies[:: len(tally.replies) // _VERSIONS_SAMPLED + 1]
    settings = msgspec.to_builtins(condition.settings) | (
        {"tools": condition.tools} if condition.tools != "none" else {}
    )
    return Result(
        suite=suite.name,
        suite_version=suite.version,
        model=condition.model,
        model_versions=tuple(
            sorted({store.get(name, Reply).model_version for name in sampled} - {""})
        ),
        strategy=condition.strategy,
        prompt_version=content_hash(condition.prompts)[:8] if condition.endpoint else "",
        turns=condition.turns,
        settings=settings,
        tasks=originals,
        suite_tasks=suite.size,
        subset=originals < suite.size,
        attempts=tally.attempts,
        errors=tally.errors,
        unfinished=planned - tally.attempts,
        input_tokens=tally.input_tokens,
        output_tokens=tally.output_tokens,
        cost_usd=cost,
        cost_per_solved_usd=cost / passes if cost is not None and passes else None,
        tokens_per_solved=tokens / passes if tokens and passes else None,
        measures=tuple(name for name in measured if name not in robust),
        integrity="shared" if tally.shared else "separate",
        metrics=plain | robust,
        failures=failures_of(tasks),
        families=families_of(tasks, ks),
        flipping=tuple(name for name, t in tally.tasks.items() if 0 < t.passes < t.samples),
        difference=difference_of(tally, tallies[place[0], 0]) if place[1] else None,
        notes=tuple(notes),
    )
