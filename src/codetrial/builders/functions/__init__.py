"""`suite build --from functions`: a chain for each function that a project's own tests call."""

import ast
import datetime
import functools
from collections.abc import Iterator

from codetrial.builders.base import Draft, Dropped, Site, Unfit
from codetrial.builders.chains.assembly import Assembled, Turn, assemble
from codetrial.builders.chains.graph import Graph
from codetrial.builders.chains.modules import Key
from codetrial.builders.chains.recordings import Case, Seen
from codetrial.builders.chains.statements import body_of, gives_away
from codetrial.builders.chains.turns import Selector
from codetrial.builders.functions.dates import Dates
from codetrial.builders.functions.projects import open_studio, read_project, record_tests
from codetrial.core.errors import InputError
from codetrial.core.folders import expanded
from codetrial.core.records import content_hash
from codetrial.languages.python.names import FUNCTIONS
from codetrial.languages.python.parsing import parse
from codetrial.suites.folder.chains import ChainSettings, write_task

_LONGEST_GIVEN = 12_000


def build(site: Site) -> Iterator[Draft | Dropped]:
    source = expanded(site.options.source).resolve()
    project = read_project(source, site.options.python)
    graph = Graph(project.modules)
    for module in project.modules.by_name.values():
        if not module.body and parse(module.source) is None:
            yield Dropped(name=module.path, reason="it is not Python that this version can read")
    dated = dict(_new_functions(graph, Dates(source), site))
    if not dated:
        return
    studio, surroundings = open_studio(project, site)
    selector = Selector(
        graph=graph,
        workshop=site.workshop,
        environment_for=surroundings.environment_for,
        ask=site.ask,
    )
    objections = {key: selector.objection(key) for key in dated}
    yield from (Dropped(name=str(key), reason=why) for key, why in objections.items() if why)
    targets = [key for key in dated if not objections[key]]
    events = record_tests(project, studio, site) if targets else []
    yield from _troubles(events)
    cases = studio.cases(events, [k for k in graph.reach(targets) if not selector.objection(k)])
    turns: dict[Key, Turn | Unfit] = {}
    for start in range(0, len(targets), size := 2 * site.workshop.workers):
        site.progress("functions", start, len(targets))
        batch = targets[start : start + size]
        _select(batch, selector, cases, turns)
        yield from (_draft(key, dated[key], selector, turns, source.name, site) for key in batch)
    site.progress("functions", len(targets), len(targets))


def _new_functions(graph: Graph, dates: Dates, site: Site) -> Iterator[tuple[Key, datetime.date]]:
    for module in graph.modules.by_name.values():
        for name, node in {n.name: n for n in module.body if isinstance(n, FUNCTIONS)}.items():
            key = Key(module.name, name)
            if _task_id(graph, key) not in site.known:
                day = dates.of(module, module.span(node))
                if day.isoformat() >= site.options.since:
                    yield key, day


def _task_id(graph: Graph, key: Key) -> str:
    """A function that is rewritten is new. One that is moved, or laid out anew, is not."""
    function = graph.function(key)
    try:
        code = (ast.unparse(function.args), body_of(function)) if function else ()
    except RecursionError:
        code = ()
    return f"{key.name}-{content_hash(code)[:6]}"


def _troubles(events: list[Seen]) -> Iterator[Dropped]:
    """Tests that give no calls are worth knowing of: a missing package is the usual cause."""
    faults: dict[str, Seen] = {}
    for event in events:
        if event.event in ("trouble", "cut"):
            faults.setdefault(event.test.partition("::")[0], event)
    causes = {
        file: event.fault.partition("\n")[0]
        + " (--package adds one)" * ("ModuleNotFoundError" in event.fault)
        for file, event in faults.items()
    }
    if causes and not any(event.event == "passed" for event in events):
        raise InputError(f"none of the project's tests passes: {next(iter(causes.values()))}")
    for file, cause in causes.items():
        kind = "some of its tests fail" if file else "the tests were cut short"
        yield Dropped(name=file or "tests", reason=f"{kind}: {cause}")


def _select(
    batch: list[Key],
    selector: Selector,
    cases: dict[Key, list[Case]],
    turns: dict[Key, Turn | Unfit],
) -> None:
    """Adds the batch to `turns`, and then what its usable functions build on."""

    def add(keys: list[Key]) -> None:
        new = [key for key in keys if key in cases and key not in turns]
        found = selector.workshop.map(lambda key: selector.turn(key, cases[key]), new)
        turns.update(zip(new, found, strict=True))

    add(batch)
    usable = [key for key in batch if isinstance(turns[key], Turn)]
    add(selector.graph.reach(usable, cases.__contains__))


def _draft(
    key: Key,
    day: datetime.date,
    selector: Selector,
    turns: dict[Key, Turn | Unfit],
    origin: str,
    site: Site,
) -> Draft | Dropped:
    graph = selector.graph
    usable = {name: turn for name, turn in turns.items() if isinstance(turn, Turn)}
    if key not in usable:
        return Dropped(name=str(key), reason=str(turns[key]))
    try:
        found = assemble(graph, [key], usable)
        environment = selector.environment_for(found.packages)
        _require_modest(found, graph)
    except Unfit as reason:
        return Dropped(name=str(key), reason=str(reason))
    settings = ChainSettings(
        source=f"{key} in {origin}",
        family=key.module,
        date=day,
        python=environment.python,
        packages=environment.packages,
        **site.raised_limits,
    )
    write = functools.partial(write_task, settings=settings, chain=found.chain)
    return Draft(_task_id(graph, key), write)


def _require_modest(found: Assembled, graph: Graph) -> None:
    given = found.chain.given
    if len(given) > _LONGEST_GIVEN:
        raise Unfit(f"it needs too much other code: {len(given):,} characters")
    for key in found.asked:
        if (function := graph.function(key)) and gives_away(given, function):
            raise Unfit(f"the code that it needs gives the answer away: {key.name}")
