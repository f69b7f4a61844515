"""The examples that a step shows in its text, as checks. They come from the Brief alone."""

import ast
import builtins
import re
import sys
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from codetrial.core.checks import Check, Pytest, Script
from codetrial.core.tasks import Brief
from codetrial.languages.python.parsing import parse
from codetrial.strategies.example_styles import ABOUT, ABOUT_SOURCE, assertions, in_prose, sessions

_MOST_PER_STEP = 12


def visible_examples(briefs: Sequence[Brief]) -> tuple[Check, ...]:
    """`briefs` are the task's own, from the first step on: the model's code has no say."""
    checks = [check for brief in briefs for check in brief.examples]
    known = {line for c in checks if isinstance(c, Script) for line in assertions(c.source)}
    names = _names(briefs)
    for number, brief in enumerate(briefs):
        if brief.language != "python":
            continue
        # Where there is code to change, the prompt may show what it wrongly does now.
        sources = _sources(brief, names, describes_code=bool(number or brief.files))
        fresh = [source for source in dict.fromkeys(sources) if source not in known]
        known.update(fresh)
        checks += [check for source in fresh if (check := _check(source, names))][:_MOST_PER_STEP]
    return tuple(_named_apart(checks))


def one_by_one(checks: Sequence[Check]) -> tuple[Check, ...]:
    """With a check for each test of a pytest file, which as a whole stops at its first failure."""
    return tuple(_named_apart([part for check in checks for part in _parts(check)]))


def _parts(check: Check) -> list[Check]:
    if not isinstance(check, Pytest):
        return [check]
    tests = [
        f"{file}::{node.name}"
        for file in check.tests
        for node in parse(check.files.get(file, "")) or []
        if (isinstance(node, ast.FunctionDef) and node.name.startswith("test"))
        or (isinstance(node, ast.ClassDef) and node.name.startswith("Test"))
    ]
    if not 1 < len(tests) <= _MOST_PER_STEP:
        return [check]
    return [replace(check, tests=(test,)) for test in tests]


def _names(briefs: Sequence[Brief]) -> list[str]:
    if named := [name for brief in briefs for name in brief.entry_points]:
        return list(dict.fromkeys(named))
    first = briefs[0]
    text = "\n".join([first.prompt, first.files.get(first.answer_file, "")])
    return list(dict.fromkeys(re.findall(r"(?m)(?:^|`)(?:def|class) (\w+)", text)))


def _sources(brief: Brief, names: Sequence[str], *, describes_code: bool) -> Iterator[str]:
    yield from assertions(brief.prompt)
    docstrings = _docstrings(brief.files.get(brief.answer_file, ""))
    for text in docstrings if describes_code else [brief.prompt]:
        yield from sessions(text)
        # Prose is loose, so it is read only where nothing better is given.
        if not brief.examples:
            yield from in_prose(text, names)


def _docstrings(code: str) -> list[str]:
    """As they are written, like those in a prompt."""
    return re.findall(r'(?m)^[ \t]*r?(?:"""[\s\S]*?"""|\'\'\'[\s\S]*?\'\'\')', code)


def _check(source: str, names: Sequence[str]) -> Script | None:
    """None for an example that uses nothing of the answer's, or something that nobody defines."""
    nodes = [node for statement in parse(source) or [] for node in ast.walk(statement)]
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    bound, modules = _bindings(nodes)
    free = used - bound - {ABOUT, *names} - set(dir(builtins))
    takes = tuple(name for name in names if name in used)
    unusable = ast.Return | ast.Yield | ast.YieldFrom | ast.Await | ast.Break | ast.Continue
    if not takes or any(isinstance(node, unusable) for node in nodes):
        return None
    if not free | modules <= sys.stdlib_module_names:
        return None
    helpers = [f"import {module}" for module in sorted(free)] + [ABOUT_SOURCE] * (ABOUT in used)
    return Script(source=source, takes=takes, helpers="\n".join(helpers))


def _bindings(nodes: Sequence[ast.AST]) -> tuple[set[str], set[str]]:
    """The names that the code binds, and the packages that it imports."""
    bound, modules = set(), set()
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            bound.add(node.id)
        elif isinstance(node, ast.arg):
            bound.add(node.arg)
        elif isinstance(node, ast.ExceptHandler) and node.name:
            bound.add(node.name)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            bound |= {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
            paths = [a.name for a in node.names] if isinstance(node, ast.Import) else [node.module]
            modules |= {(path or "").partition(".")[0] for path in paths}
    return bound, modules


def _named_apart(checks: Sequence[Check]) -> Iterator[Check]:
    """Checks of one name stop at the first failure, which would hide how many pass."""
    for number, check in enumerate(checks, 1):
        yield replace(check, name=f"example:{number}", needs=None)
