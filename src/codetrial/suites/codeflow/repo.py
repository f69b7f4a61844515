"""A problem of CodeFlowBench-Repo, as a chain."""

import ast

from msgspec.structs import replace

from codetrial.core.checks.calls import Call
from codetrial.languages.python.chain_sources import signature_of
from codetrial.languages.python.parsing import parse
from codetrial.languages.python.statements import join_statements, reachable, split_statements
from codetrial.suites.chains import Chain, expression
from codetrial.suites.codeflow.records import (
    TOLERANCE,
    Problem,
    Test,
    Unusable,
    link_of,
    with_calls,
)

PACKAGES = {
    "astor": "astor",
    "branca": "folium",
    "chinese_calendar": "chinesecalendar",
    "Crypto": "pycryptodome<4",
    "faker": "faker",
    "folium": "folium",
    "gmpy2": "gmpy2",
    "numpy": "numpy",
    "rsa": "rsa",
    "scipy": "scipy",
    "six": "six",
}
"""By module. A data file cannot add to these, so it cannot have anything else installed."""
# Its reference passes wherever /sys is hidden, so running it would not show this.
_HOST_BOUND = ("System__anaconda__isConsoleOnVirtualTerminal",)
_MODULES = ("collections", "datetime", "itertools", "math", "os", "pathlib", "sys")
_HOMES = {
    "pathlib": "Path PosixPath WindowsPath",
    "collections": "Counter OrderedDict deque",
    "decimal": "Decimal",
    "fractions": "Fraction",
    "ipaddress": "IPv4Address IPv6Address",
    "math": "inf nan",
    "urllib.parse": "ParseResult",
    "gmpy2": "mpq mpz",
    "numpy": "array float32",
}
_IMPORTS = {name: f"import {name}" for name in _MODULES} | {"np": "import numpy as np"}
_IMPORTS |= {n: f"from {home} import {n}" for home, names in _HOMES.items() for n in names.split()}


def repo_chain(problem: Problem) -> Chain:
    if problem.id in _HOST_BOUND:
        raise Unusable("its tests record the console of the machine that they were made on")
    links = []
    for place, part in enumerate(problem.subproblems):
        if not parse(part.solution):
            raise Unusable(f"the reference for {part.name} is missing, or does not parse")
        link = replace(
            link_of(problem, place),
            reference=part.solution,
            # Some tests pass keywords, whose names no statement gives.
            signature=signature_of(part.name, part.solution),
            stated_level=0 if part.depth is None else part.depth + 1,
        )
        is_last = place == len(problem.subproblems) - 1
        links.append(with_calls(link, map(_call, part.test_code or ()), is_last=is_last))
    calls = [call for link in links for call in (*link.examples, *link.calls)]
    names = set().union(*(_names(f"dict({call.arguments}), {call.returns}") for call in calls))
    setup = [_IMPORTS.get(name) or _from_references(name, problem) for name in sorted(names)]
    return Chain(
        links=tuple(links),
        background=problem.description,
        setup="\n".join(filter(None, setup)),
        tolerance=TOLERANCE,
    )


def _call(test: Test) -> Call | None:
    match expression(test.input), expression(test.output):
        case ast.Tuple(elts=[ast.Tuple() | ast.List() as given, ast.Dict() as named]), ast.expr():
            parts = [*map(ast.unparse, given.elts), *map(_keyword, named.keys, named.values)]
            return Call(arguments=", ".join(parts), returns=test.output.strip())
    return None


def _keyword(key: ast.expr | None, value: ast.expr) -> str:
    name = key.value if isinstance(key, ast.Constant) else None
    if isinstance(name, str) and isinstance(expression(name), ast.Name):
        return f"{name}={ast.unparse(value)}"
    return f"**{ast.unparse(ast.Dict([key], [value]))}"


def _names(text: str) -> set[str]:
    tree = expression(text)
    nodes = ast.walk(tree) if tree else ()
    return {node.id for node in nodes if isinstance(node, ast.Name)}


def _from_references(name: str, problem: Problem) -> str:
    """The original takes other names from the answer, which could then choose what is expected."""
    for part in problem.subproblems:
        statements = split_statements(part.solution)
        if any(
            name in statement.names.binds for statement in statements if statement.name != part.name
        ):
            wanted = reachable([name], statements)
            return join_statements(s for s in statements if s.names.binds & wanted)
    return ""
