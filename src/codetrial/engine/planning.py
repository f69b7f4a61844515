"""Turns what a person asked for into a plan, refusing all that can be refused before any work."""

import datetime
import itertools
from collections.abc import Sequence
from typing import Literal

import msgspec

from codetrial.core.chat import Endpoint, Price, Settings
from codetrial.core.errors import InputError
from codetrial.core.limits import MEBIBYTE
from codetrial.core.options import Options
from codetrial.core.plans import Condition, Grading, Plan, SuiteEntry, TaskEntry
from codetrial.core.records import content_hash
from codetrial.core.tasks import Suite, SuiteOptions, Task
from codetrial.engine import agent_plans
from codetrial.engine.outputs import writable
from codetrial.graders.base import GRADERS
from codetrial.store.store import Store
from codetrial.strategies.choosing import check_base_model, prompts_for
from codetrial.suites.choosing import TaskFinder
from codetrial.suites.registry import load_suite

WITHOUT_A_MODEL = ("reference", "noop")
MOST_ATTEMPTS = 10_000_000


def load_suites(options: Options) -> list[Suite]:
    if options.data and len(options.suite) > 1:
        raise InputError("--data names one suite's file. Give one suite, or use CODETRIAL_DATA.")
    chosen = SuiteOptions(
        data=options.data, language=options.language, variant=options.variant, source=options.source
    )
    suites = [load_suite(name, chosen) for name in dict.fromkeys(options.suite)]
    return [_since(suite, options.since) for suite in suites] if options.since else suites


def _since(suite: Suite, day: datetime.date) -> Suite:
    """A task with no date cannot be shown to be new."""
    tasks = tuple(task for task in suite.tasks if task.date >= day.isoformat())
    if not tasks:
        newest = max((task.date for task in suite.tasks), default="")
        cause = f"its newest is from {newest}" if newest else "its tasks carry no dates"
        raise InputError(f"{suite.name} has no task from {day} on: {cause}. Change --since.")
    note = f"Only the {len(tasks)} of {len(suite.tasks)} tasks from {day} on."
    others = tuple(task for task in suite.others if task.date >= day.isoformat())
    return msgspec.structs.replace(suite, tasks=tasks, others=others, notes=(*suite.notes, note))


def require_references(tasks: Sequence[Task], conditions: Sequence[Condition]) -> None:
    asked = any(condition.model == "reference" for condition in conditions)
    if asked and tasks and not any(task.reference for task in tasks):
        raise InputError(
            f"these tasks, such as {tasks[0].id}, come with no reference answers. "
            "Choose another --model."
        )
    lacking = [task.id for task in tasks if not all(step.reference for step in task.steps[:-1])]
    if lacking and any(condition.earlier == "reference" for condition in conditions):
        raise InputError(
            f"task {lacking[0]} has no references to build on ({len(lacking)} have none). "
            "Drop --earlier reference, or choose other tasks with --tasks."
        )


def enter_suite(suite: Suite, tasks: Sequence[Task], store: Store) -> SuiteEntry:
    with store.together():
        entries = tuple(
            TaskEntry(
                id=t.id,
                hash=store.put(t),
                family=t.family,
                origin=t.origin,
                language=t.brief.language,
            )
            for t in tasks
        )
    content = content_hash(sorted(entry.hash for entry in entries))[:8]
    chosen = {task.id for task in tasks if not task.origin}
    size = len(suite.tasks) + (
        len(suite.others) if any(t.id in chosen for t in suite.others) else 0
    )
    size += len(suite.left_out.keys() & suite.unusable)
    version = f"{suite.version}-{content}" if suite.version else content
    return SuiteEntry(
        name=suite.name,
        version=version,
        tasks=entries,
        size=size,
        notes=suite.notes,
        left_out=suite.left_out,
    )


def with_perturbed(tasks: Sequence[Task], options: Options) -> Sequence[Task]:
    if not options.perturb:
        return tasks
    if any(task.origin for task in tasks):
        raise InputError("this suite's prompts are changed already. Drop --perturb.")
    from codetrial.suites.perturbation import perturb

    return [t for task in tasks for t in (task, *perturb(task, options.perturb, options.seed or 0))]


def renewed(entry: TaskEntry, finder: TaskFinder) -> Task:
    """As the suite has it now. A prompt that was changed for one run is graded as its origin."""
    if not entry.origin or finder.find(entry.id):
        return finder.require(entry.id)
    return msgspec.structs.replace(finder.require(entry.origin), id=entry.id, origin=entry.origin)


def make_conditions(options: Options) -> tuple[Condition, ...]:
    agent_plans.check_flags(options)
    if not options.model and set(options.strategy) != {"command"}:
        raise InputError(
            "no model is named. Add --model, such as --model openai/NAME or --model reference."
        )
    prompts = _prompts(options)
    protocols = [
        (turns, earlier if turns == "multi-turn" else "own")
        for turns, earlier in itertools.product(options.turns, options.earlier)
    ]
    axes = (options.model or ("",), options.strategy, protocols, _settings(options))
    plain = (
        Condition(
            model=model,
            strategy=strategy,
            turns=turns,
            earlier=earlier,
            tools=tools,
            prompts=prompts[strategy, tools],
            settings=settings,
        )
        for model, strategy, (turns, earlier), settings in itertools.product(*axes)
        for tools in _tools(strategy, options)
    )
    conditions = (each for condition in plain for each in _completed(condition, options))
    return tuple({content_hash(condition): condition for condition in conditions}.values())


def for_plain_requests(options: Options, models: Sequence[str]) -> Options:
    """For a reviewer, a judge or a writer of tasks: without what codetrial.toml says of runs."""
    return msgspec.structs.replace(
        options,
        model=tuple(models),
        strategy=("direct",),
        tools=("none",),
        prompts={},
        grade=(),
        out=None,
    )


def _tools(strategy: str, options: Options) -> tuple[Literal["none", "python"], ...]:
    """An agent has tools of its own."""
    return ("none",) if strategy in agent_plans.AGENTS else options.tools


def _prompts(options: Options) -> dict[tuple[str, str], dict[str, str]]:
    """By strategy and tools."""
    ways: list[tuple[str, str]] = [
        (name, tools) for name in options.strategy for tools in _tools(name, options)
    ]
    prompts = {way: prompts_for(*way, options.prompts) for way in ways}
    if options.api == "completions" and set(options.model) - set(WITHOUT_A_MODEL):
        for way in ways:
            check_base_model(*way, options.prompts)
    if unused := set(options.prompts).difference(*prompts.values()):
        used = ", ".join(sorted(set().union(*prompts.values())))
        raise InputError(f"no chosen strategy uses a prompt {min(unused)!r}. They use: {used}.")
    return prompts


def _settings(options: Options) -> list[Settings]:
    return [
        Settings(
            temperature=temperature,
            reasoning_effort=effort,
            top_p=options.top_p,
            seed=options.seed,
            max_tokens=options.max_tokens,
            system=options.system,
        )
        for temperature in options.temperature or (None,)
        for effort in options.reasoning_effort or (None,)
    ]


def _completed(condition: Condition, options: Options) -> list[Condition]:
    if condition.model in WITHOUT_A_MODEL:
        return [condition]
    if condition.strategy == "command":
        return agent_plans.with_commands(condition, options)
    endpoint = _endpoint(condition.model, options)
    agent = agent_plans.built_in(endpoint, options) if condition.strategy == "agent" else None
    return [msgspec.structs.replace(condition, endpoint=endpoint, agent=agent)]


def _endpoint(model: str, options: Options) -> Endpoint:
    from codetrial.models.registry import check_endpoint

    price = options.price or options.prices.get(model)
    endpoint = Endpoint(
        model=model,
        base_url=options.base_url if takes_base_url(model, options.model) else None,
        api=options.api,
        price=Price(input=price[0], output=price[1]) if price else None,
        retries=options.retries,
    )
    check_endpoint(endpoint)
    return endpoint


def takes_base_url(model: str, models: Sequence[str]) -> bool:
    """Among several providers, the address is that of the OpenAI-compatible one."""
    compatible = any(name.startswith("openai/") for name in models)
    return model.startswith("openai/") or not (compatible or model.startswith("local/"))


def make_plan(
    kind: Literal["run", "score", "rescore"],
    options: Options,
    conditions: tuple[Condition, ...],
    command: Sequence[str],
) -> Plan:
    """With no tasks yet: see `with_tasks`."""
    return Plan(
        kind=kind,
        suites=(),
        attempts=0,
        conditions=conditions,
        samples=options.n,
        ks=tuple(sorted(set(options.k))),
        grading=make_grading(options),
        sandbox=options.sandbox,
        cluster=options.cluster,
        workers=options.workers,
        concurrency=options.concurrency,
        cache=options.cache,
        budget_usd=options.budget,
        out=writable(options.out),
        command=tuple(command),
    )


def make_grading(options: Options) -> Grading:
    graders = tuple(name for name in dict.fromkeys(options.grade) if name != "tests")
    for name in graders:
        GRADERS.open(name)
    return Grading(
        graders=graders,
        cpu_seconds=options.timeout,
        memory_bytes=options.memory and options.memory * MEBIBYTE,
        seed=options.seed or 0,
    )


def with_tasks(plan: Plan, suites: Sequence[SuiteEntry], attempts: int) -> Plan:
    if attempts > MOST_ATTEMPTS:
        raise InputError(
            f"that is {attempts:,} attempts, and a run may have {MOST_ATTEMPTS:,}. Split it."
        )
    return msgspec.structs.replace(plan, suites=tuple(suites), attempts=attempts)
