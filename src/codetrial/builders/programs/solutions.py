"""Finds a solution that a problem's official tests accept: a given one, or a model's."""

import ast
from collections.abc import Callable, Iterator
from typing import NamedTuple

from codetrial.builders.base import NO_MARGIN, Site, Unfit
from codetrial.builders.programs.contests import Contest
from codetrial.builders.programs.shapes import MODULE, shaped
from codetrial.core.checks import Stdio
from codetrial.core.environments import Environment
from codetrial.core.errors import ModelError
from codetrial.core.tasks import Brief, Step, Task
from codetrial.graders import tests
from codetrial.languages.python.chain_sources import as_program
from codetrial.languages.python.extraction import extract
from codetrial.languages.python.names import Names
from codetrial.languages.python.parsing import parse
from codetrial.strategies.prompting import fenced
from codetrial.suites.apps import stated_tolerance

_MOST_GIVEN, _MOST_WRITTEN = 10, 3
_REQUEST = """\
{statement}{editorial}

Solve this in Python 3, with the standard library only. {entry} Build it on a few helper functions
at the top level, each with a docstring. A helper gets all that it needs as arguments and returns
its result: it reads no input, prints nothing and uses no global variable. Reply with one code
block."""
_AS_PROGRAM = "A function `main()` reads standard input and prints the answer."


class Solution(NamedTuple):
    source: str
    entry: str

    @property
    def helpers(self) -> list[ast.FunctionDef]:
        nodes = parse(self.source) or []
        return [n for n in nodes if isinstance(n, ast.FunctionDef) and n.name != self.entry]


def official(contest: Contest) -> Stdio:
    return Stdio(
        tests=contest.tests,
        tolerance=stated_tolerance(contest.statement),
        checker=contest.checker,
        function=contest.function.rpartition(".")[2],
    )


def solve(contest: Contest, site: Site) -> Solution:
    """The more helpers the better, since each may make a turn. Raises Unfit."""
    faults: list[str] = []

    def accepted(solution: Solution) -> bool:
        faults.append(_fault(solution, contest, site))
        return not faults[-1]

    def merit(solution: Solution) -> int:
        described = [each for each in solution.helpers if site.ask or ast.get_docstring(each)]
        return -len(described)

    given = [each for code in contest.solutions for each in _shaped(code, contest, faults)]
    best = next(filter(accepted, sorted(given, key=merit)[:_MOST_GIVEN]), None)
    if site.ask and not (best and best.helpers):
        best = next(filter(accepted, _written(contest, site.ask, best, faults)), best)
    if best:
        return best
    if faults:
        raise Unfit(f"the official tests accept no solution: {faults[-1]}")
    raise Unfit("it has no solution (--model writes one)")


def _shaped(code: str, contest: Contest, faults: list[str]) -> list[Solution]:
    try:
        return [Solution(*shaped(code, contest.function))]
    except Unfit as reason:
        faults.append(str(reason))
        return []


def _written(
    contest: Contest, ask: Callable[[str], str], known: Solution | None, faults: list[str]
) -> Iterator[Solution]:
    """Each try after the first is told why the one before failed."""
    name = official(contest).function
    hints = f"\n\nThe editorial:\n\n{contest.editorial}" * bool(contest.editorial)
    hints += f"\n\nAn accepted solution:\n\n{fenced(known.source, 'python')}" if known else ""
    entry = f"The tests call a plain function `{name}`." if name else _AS_PROGRAM
    prompt = request = _REQUEST.format(statement=contest.statement, editorial=hints, entry=entry)
    brief = Brief(prompt=request, entry_points=(name,) if name else (), main_program=not name)
    for number in range(1, _MOST_WRITTEN + 1):
        try:
            code = extract(ask(prompt), brief) or ""
        except ModelError as error:
            faults.append(str(error))
            return
        if not name and "main" in Names(parse(code) or ()).binds:
            code = as_program(code, "main")
        yield from _shaped(code, contest, faults)
        prompt = f"{request}\n\nTry {number} failed: {faults[-1]}\n\n{fenced(code, 'python')}"


def _fault(solution: Solution, contest: Contest, site: Site) -> str:
    check = official(contest)
    source = solution.source if check.function else as_program(*solution)
    task = Task(
        id=contest.id,
        steps=(Step(brief=Brief(prompt=""), checks=(check,)),),
        environment=Environment(python=site.options.python, packages=site.options.packages),
    )
    workshop = site.with_margin(site.raised_limits.get("timeout", task.limits.cpu_seconds))
    grade = tests.grade_checks(task, [check], {f"{MODULE}.py": source}, workshop)
    if grade.status == "timeout":
        return f"it {NO_MARGIN}: {grade.detail}"
    return "" if grade.status == "pass" else grade.detail or "it fails"
