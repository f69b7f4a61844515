"""A problem of CodeFlowBench-Comp, as a chain whose last function reads standard input."""

import ast
import re
from collections.abc import Sequence

from msgspec.structs import replace

from codetrial.core.checks.calls import Call
from codetrial.core.checks.stdio import Stdio, StdioTest
from codetrial.languages.python.chain_sources import as_module, signature_of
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

_SETUP = """\
from collections import Counter, OrderedDict, defaultdict, deque
from decimal import Decimal
from fractions import Fraction
from math import inf, nan
"""
_TYPES = "Counter OrderedDict defaultdict deque Decimal Fraction bytearray frozenset range set"
_KNOWN = frozenset(f"{_TYPES} bool dict float int list str tuple inf nan".split())
_DATA = (
    ast.Constant, ast.List, ast.Tuple, ast.Set, ast.Dict, ast.UnaryOp, ast.USub, ast.Call,
    ast.keyword, ast.Name, ast.Load,
)  # fmt: skip


def comp_chain(problem: Problem) -> Chain:
    names = [part.name for part in problem.subproblems]
    references, links = _references(problem, names), []
    for place, part in enumerate(problem.subproblems):
        link = replace(link_of(problem, place), reference=references[place])
        if place < len(names) - 1:
            link = replace(link, signature=signature_of(part.name, link.reference))
            link = with_calls(link, map(_call, part.test_code or ()), is_last=False)
        elif part.test_code:
            link = replace(link, signature=f"def {part.name}()", program=_program(part.test_code))
        links.append(link)
    formats = {"Input": problem.input, "Output": problem.output}
    parts = [
        f"{k}:\n{text}" for k, text in formats.items() if text and text not in problem.description
    ]
    background = "\n\n".join([problem.description, *parts])
    return Chain(links=tuple(links), background=background, setup=_SETUP, tolerance=TOLERANCE)


def _call(test: Test) -> Call | None:
    given = _as_source(test.input)
    made = expression(f"dict{given}") if given.startswith("(") else None
    if not isinstance(made, ast.Call) or not _is_data(made) or _is_unprintable(test.output):
        return None
    result = _as_source(test.output)
    # A string may have been recorded as it prints, without its quotes.
    returns = result if _is_value(result) else repr(test.output.strip())
    return Call(arguments=ast.unparse(made).removeprefix("dict(")[:-1], returns=returns)


def _as_source(text: str) -> str:
    """A defaultdict shows its factory in a form that is no Python."""
    return re.sub(r"(?<=defaultdict\()<class '(\w+)'>", r"\1", text.strip())


def _is_unprintable(text: str) -> bool:
    return not _is_value(text) and bool(re.search(r"<[^<>]* at 0x[0-9a-fA-F]+>", text))


def _is_value(text: str) -> bool:
    """Whether it is how a value other than a string prints, or is a string with its quotes."""
    tree = expression(text)
    if tree is None or not _is_data(tree):
        return False
    if isinstance(tree, ast.Constant) and isinstance(tree.value, str | bytes | float):
        return "#" not in text or not isinstance(tree.value, float)
    # `1, 2`, `(1)` and `00` parse too, but no value prints like that.
    is_word = isinstance(tree, ast.Name) and tree.id not in ("inf", "nan")
    kept = re.findall(r"[()#]|\b0\d", ast.unparse(tree)) == re.findall(r"[()#]|\b0\d", text)
    return kept and not is_word


def _is_data(tree: ast.expr) -> bool:
    called = (node.func for node in ast.walk(tree) if isinstance(node, ast.Call))
    return all(isinstance(each, ast.Name) for each in called) and all(
        isinstance(node, _DATA) and getattr(node, "id", "set") in _KNOWN for node in ast.walk(tree)
    )


def _program(tests: Sequence[Test]) -> Stdio:
    outputs: dict[str, str] = {}
    for test in tests:
        printed = _text(test.output, ast.Constant)
        if outputs.setdefault(_text(test.input, ast.List), printed).split() != printed.split():
            raise Unusable("the last function's tests expect different outputs for one input")
    return Stdio(
        tests=tuple(
            StdioTest(input=given.rstrip("\n") + "\n", outputs=(printed,))
            for given, printed in outputs.items()
        )
    )


def _text(recorded: str, wrapper: type[ast.expr]) -> str:
    """Standard input is recorded as a list of strings; output as a string, or without quotes."""
    tree = expression(recorded.replace("\r", "\\r").replace("\n", "\\n"))
    if isinstance(tree, wrapper):
        items = tree.elts if isinstance(tree, ast.List) else [tree]
        texts = [getattr(item, "value", None) for item in items]
        if all(isinstance(text, str) for text in texts):
            return "\n".join(str(text).removesuffix("\n") for text in texts)
    bare = re.fullmatch(r"(?s)\['(.*)'\]", recorded.strip()) if wrapper is ast.List else None
    return (bare[1] if bare else recorded).replace("\\n", "\n")


def _references(problem: Problem, names: Sequence[str]) -> list[str]:
    """Cuts up a Python solution that defines every function. Others, such as C++, give none."""
    for solution in problem.solutions or ():
        source = solution.content or ""
        if fenced := re.search(r"(?s)```\w*\n(.*?)```", source):
            source = fenced[1]
        defined = {getattr(node, "name", "") for node in parse(source) or ()}
        if names and defined.issuperset(names):
            return _cut(as_module(source, names[-1]), names)
    return [""] * len(names)


def _cut(source: str, names: Sequence[str]) -> list[str]:
    """Each statement goes to the first step that needs it, and the rest to the last."""
    statements = split_statements(source)
    left, parts = list(statements), []
    for name in names:
        needed = reachable([name], statements)
        taken = [
            s
            for s in left
            if name == names[-1]
            or s.is_import
            or s.code.startswith("sys.set")
            or (s.names.binds | s.names.changes_now) & needed
        ]
        left = [s for s in left if s not in taken]
        # A function that an earlier one calls is there already.
        parts.append(join_statements(taken) or f"# {name} is above.\n")
    return parts
