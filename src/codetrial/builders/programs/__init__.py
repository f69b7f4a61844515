"""`suite build --from programs`: a chain for each contest problem that has a right solution."""

import dataclasses
import functools
import json
import re
from collections.abc import Iterator
from typing import Literal

from msgspec.structs import replace

from codetrial.builders.base import Draft, Dropped, Site, Unfit
from codetrial.builders.chains.assembly import Turn, assemble, source_of
from codetrial.builders.chains.graph import Graph
from codetrial.builders.chains.modules import Key
from codetrial.builders.chains.recordings import Case, Studio
from codetrial.builders.chains.turns import Selector
from codetrial.builders.programs.contests import Contest, read_contests
from codetrial.builders.programs.shapes import MODULE, graph_of
from codetrial.builders.programs.solutions import Solution, official, solve
from codetrial.core.checks.calls import Call
from codetrial.core.checks.stdio import TOLERANCE, StdioTest
from codetrial.core.environments import Environment
from codetrial.core.folders import expanded
from codetrial.core.sources import Source
from codetrial.languages.python.chain_sources import signature_of
from codetrial.repositories.diffs import as_files
from codetrial.repositories.sources import Checkout
from codetrial.suites.chains import Chain, Link, can_be_shown
from codetrial.suites.folder.chains import ChainSettings, write_task

_MOST_RECORDED = 20
_SOLVE = "It solves the problem above."
_ONLY_EXAMPLES = "the examples in its statement are its only tests"
_MANY_ANSWERS = re.compile(
    r"(?i)\b(print|output|return) any\b|\bany (one )?of them\b|\bany (valid|correct) (answer|sol)"
    r"|\b(several|multiple|many) (possible |optimal |valid |such )?(answers|solutions)\b"
    r"|\bin any order\b|\bany of (those|these)\b[^.]*\b(accepted|correct)"
)
_Difficulty = Literal["easy", "medium", "hard", ""]
_LEVELS: dict[str, _Difficulty] = {
    "introductory": "easy",
    "interview": "medium",
    "competition": "hard",
}
_MEDIUM_RATING, _HARD_RATING = 1400, 2100


def build(site: Site) -> Iterator[Draft | Dropped]:
    found = read_contests(expanded(site.options.source))
    yield from (each for each in found if isinstance(each, Dropped))
    contests = [c for c in found if isinstance(c, Contest) and _task_id(c) not in site.known]
    if site.options.codeforces and contests:
        from codetrial.builders.programs.codeforces import Catalogue

        contests = list(map(Catalogue(site.options.codeforces).join, contests))
    size = site.workshop.workers
    for start in range(0, len(contests), size):
        site.progress("problems", start, len(contests))
        batch = contests[start : start + size]
        for made in site.workshop.map(lambda contest: list(_made(contest, site)), batch):
            yield from made
    site.progress("problems", len(contests), len(contests))


def _task_id(contest: Contest) -> str:
    return re.sub(r"[^\w.+]+", "-", contest.id).strip("-.+")


def _made(contest: Contest, site: Site) -> Iterator[Draft | Dropped]:
    try:
        _require_fit(contest, site)
        solution = solve(contest, site)
        graph = graph_of(solution.source)
        turns = _turns(contest, solution, graph, site)
        chain = _chain(contest, Key(MODULE, solution.entry), graph, turns)
    except Unfit as reason:
        yield Dropped(name=contest.id, reason=str(reason))
        return
    for key, turn in turns.items():
        if isinstance(turn, Unfit):
            yield Dropped(name=f"{contest.id} {key.name}()", reason=f"as a turn of its own, {turn}")
    about = [contest.url or contest.id, f"rated {contest.rating}" * bool(contest.rating)]
    settings = ChainSettings(
        source=", ".join(filter(None, [*about, *contest.tags])),
        family=next(iter(contest.tags), ""),
        difficulty=_difficulty(contest),
        date=contest.date,
        python=site.options.python,
        packages=site.options.packages,
        **site.raised_limits,
    )
    yield Draft(_task_id(contest), functools.partial(write_task, settings=settings, chain=chain))


def _require_fit(contest: Contest, site: Site) -> None:
    if (contest.date.isoformat() if contest.date else "") < site.options.since:
        raise Unfit(f"it is not known to be from {site.options.since} on")
    if not contest.tests or not contest.statement.strip():
        raise Unfit("it has no statement" if contest.tests else "it has no tests")
    if all(_is_shown(test, contest) for test in contest.tests):
        raise Unfit(_ONLY_EXAMPLES)
    if contest.tests[1:] and not contest.checker and len({t.outputs for t in contest.tests}) == 1:
        raise Unfit("all its tests have one output, so a constant would pass")
    if re.search(r"(?i)\binteractive (problem|task)|problem is interactive", contest.statement):
        raise Unfit("it is interactive")
    if not contest.checker and (found := _MANY_ANSWERS.search(contest.statement)):
        raise Unfit(f'it has several right answers and no checker: "{found[0]}"')


def _is_shown(test: StdioTest, contest: Contest) -> bool:
    """Its input, and soon after that its output."""
    if len(test.input or test.arguments) > 2 * len(contest.statement):
        return False
    # A call's arguments have their names between them: `nums = [1, 2], k = 3`.
    bare = re.sub(r"\w+ =", "", contest.statement) if contest.function else contest.statement
    text, given, printed = (
        " ".join(["", *re.findall(r"[^\s`'\"\[\](),]+", each.lower()), ""])
        for each in (bare, test.input or test.arguments, test.outputs[0])
    )
    return bool(re.search(rf"{re.escape(given)}(.{{0,40}} )?{re.escape(printed[1:])}", text))


def _difficulty(contest: Contest) -> _Difficulty:
    if not contest.rating:
        return _LEVELS.get(contest.difficulty, "")
    if contest.rating < _MEDIUM_RATING:
        return "easy"
    return "medium" if contest.rating < _HARD_RATING else "hard"


def _turns(
    contest: Contest, solution: Solution, graph: Graph, site: Site
) -> dict[Key, Turn | Unfit]:
    """For each function that the entry point needs."""
    entry = Key(MODULE, solution.entry)
    if not graph.function(entry):
        raise Unfit(f"its solution has no plain function of the right name: {entry.name}")
    environment = Environment(python=site.options.python, packages=site.options.packages)
    selector = Selector(
        graph=graph,
        workshop=site.workshop,
        environment_for=lambda _: environment,
        ask=site.ask,
        context=contest.statement,
    )
    helpers = [key for key in graph.reach([entry]) if key != entry and graph.function(key)]
    turns: dict[Key, Turn | Unfit] = {
        key: Unfit(why) for key in helpers if (why := selector.objection(key))
    }
    wanted = [key for key in helpers if key not in turns]
    cases = _cases(contest, solution, graph, site, wanted) if wanted else {}
    return turns | {key: selector.turn(key, cases[key]) for key in wanted}


def _cases(
    contest: Contest, solution: Solution, graph: Graph, site: Site, wanted: list[Key]
) -> dict[Key, list[Case]]:
    files = as_files({f"{MODULE}.py": solution.source})
    environment = Environment(python=site.options.python, packages=site.options.packages)
    studio = Studio(
        graph.modules,
        Checkout(source=Source(), files=files, in_image=False).layout(),
        dataclasses.replace(site.workshop, sandbox=site.workshop.sandbox.within(environment)),
    )
    events = []
    for number, test in enumerate(contest.tests[:_MOST_RECORDED], 1):
        call = f"{solution.entry}(*{test.arguments or '()'})"
        run = {"name": f"test {number}", "input": test.input, "module": MODULE, "call": call}
        events += studio.record("program", run)
    return studio.cases(events, wanted)


def _chain(contest: Contest, entry: Key, graph: Graph, turns: dict[Key, Turn | Unfit]) -> Chain:
    """What is no turn, and no turn needs, is the last turn's own business, and is not shown."""
    usable = {key: turn for key, turn in turns.items() if isinstance(turn, Turn)}
    usable = {key: turn for key, turn in usable.items() if entry not in graph.reach([key])}
    found = assemble(graph, [key for key in graph.reach([entry]) if key in usable], usable)
    own = graph.reach([entry], lambda key: key not in (*found.asked, *found.given))
    needs = {need for key in own for need in graph.needs(key)}
    link = replace(
        _last_link(contest, entry, graph),
        depends_on=tuple(key.name for key in found.asked if key in needs),
        reference=source_of(graph, own),
    )
    links = (*found.chain.links, link)
    return replace(found.chain, links=links, background=contest.statement, tolerance=TOLERANCE)


def _last_link(contest: Contest, entry: Key, graph: Graph) -> Link:
    """It is judged by the official tests."""
    if not contest.function:
        return Link(name=entry.name, statement=_SOLVE, program=official(contest))
    try:
        calls = {
            Call(arguments=test.arguments[1:-1], returns=repr(json.loads(test.outputs[0]))): test
            for test in contest.tests
        }
    except (ValueError, RecursionError):
        raise Unfit("its results cannot be written down") from None
    # Only an example says of which type the result is. One that the statement has costs no test.
    shown = sorted(filter(can_be_shown, calls), key=lambda c: not _is_shown(calls[c], contest))
    examples = shown[:1] if len(calls) > 1 else []
    if all(call in examples or _is_shown(test, contest) for call, test in calls.items()):
        raise Unfit(_ONLY_EXAMPLES)
    return Link(
        name=entry.name,
        statement=_SOLVE,
        signature=signature_of(entry.name, graph.pieces(entry)[0].code),
        examples=tuple(examples),
        calls=tuple(call for call in calls if call not in examples),
    )
