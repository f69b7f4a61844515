"""What CodeFlowBench's two files have in common."""

from collections.abc import Iterable

from msgspec import field
from msgspec.structs import replace

from codetrial.core.checks.calls import Call
from codetrial.core.records import Record
from codetrial.suites.chains import Link, can_be_shown

TOLERANCE = 1e-6


class Unusable(Exception):
    """Says why no answer to a problem could be judged."""


class Test(Record):
    input: str
    output: str


class Subproblem(Record):
    name: str
    statement: str
    dependencies: list[str] | None = None
    depth: int | None = None
    test_code: list[Test] | None = None
    solution: str = ""


class Solution(Record):
    content: str | None = None


class Problem(Record):
    id: str | int | None = field(name="problem-id", default=None)
    task_id: str | int = ""
    description: str = field(name="problem-description", default="")
    input: str | None = None
    output: str | None = None
    """These two describe a contest problem's formats."""
    subproblems: list[Subproblem]
    domain: str = ""
    solutions: list[Solution] | None = None


def link_of(problem: Problem, place: int) -> Link:
    part = problem.subproblems[place]
    # A recursive function may list itself, and a dependency may be a built-in one.
    earlier = {each.name for each in problem.subproblems[:place]}
    depends_on = tuple(name for name in part.dependencies or () if name in earlier)
    return Link(name=part.name, statement=part.statement, depends_on=depends_on)


def with_calls(link: Link, recorded: Iterable[Call | None], *, is_last: bool) -> Link:
    """None is a test that is no Python. The first is the example, unless it is the only one."""
    tests = list(recorded)
    calls = list(dict.fromkeys(call for call in tests if call))
    if tests and not calls:
        raise Unusable(f"no test of {link.name} can be evaluated")
    if len({call.arguments for call in calls}) < len(calls):
        raise Unusable(f"the tests of {link.name} expect different results for one input")
    shown = int(not is_last and len(calls) > 1 and can_be_shown(calls[0]))
    return replace(link, examples=tuple(calls[:shown]), calls=tuple(calls[shown:]))
