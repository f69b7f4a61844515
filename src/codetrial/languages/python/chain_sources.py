"""Works on the text of a chain's one file. Nothing here runs it."""

import ast
import copy
import re
from collections.abc import Iterable

from codetrial.core.text import unix_newlines
from codetrial.languages.python.names import FUNCTIONS, Names
from codetrial.languages.python.parsing import parse
from codetrial.languages.python.statements import (
    Statement,
    bound_by,
    join_statements,
    reachable,
    split_statements,
    used_by,
    users_of,
)

_WRITES = r"\bprint\b|\bstdout\b|\bos\.write\b|\bopen\(1\b"


def join_parts(parts: Iterable[str]) -> str:
    """One module, in which an import from `__future__` still comes first."""
    text = "\n\n\n".join(part.strip("\n") for part in parts if part.strip()) + "\n"
    statements = split_statements(text) if "__future__" in text and parse(text) else []
    futures = {s.code: None for s in statements if s.code.startswith("from __future__")}
    if not futures:
        return text
    return "".join(futures) + "\n" + join_statements(s for s in statements if s.code not in futures)


def with_given(given: str, source: str) -> str:
    """Puts back what a reply left out of the code that it was given: later turns may need it."""
    if not given.strip() or parse(source) is None:
        return source
    bound = bound_by(split_statements(source))
    statements = [statement for statement in split_statements(given) if statement.node]
    lost = bound_by(statements) - bound
    if not lost:
        return source
    needed = reachable(lost, statements, onward=lambda statement: statement.names.uses_now)
    restored = [s for s in statements if s.names.sets & needed]
    return join_parts([join_statements(restored), source])


def needed_by(code: str, first: str, second: str) -> tuple[str, str]:
    """Of two sources that run one after the other, only the statements that the code needs."""
    parts = split_statements(first), split_statements(second)
    needed = reachable(Names(parse(code) or ()).uses, [*parts[0], *parts[1]]) | {"*"}

    def is_needed(statement: Statement) -> bool:
        return bool(statement.names.sets & needed) or statement.code.startswith("from __future__")

    first, second = (join_statements(filter(is_needed, part)) for part in parts)
    return first, second


def as_module(source: str, main: str) -> str:
    """Without what starts `main` on loading. The lines keep their numbers."""
    lines = unix_newlines(source).split("\n")
    for statement in _starters(source, main):
        count = statement.code.rstrip("\n").count("\n") + 1
        lines[statement.line : statement.line + count] = [""] * count
    return "\n".join(lines)


def as_program(source: str, main: str) -> str:
    """It runs `main` once. Where `main` prints nothing itself, its result is printed."""
    statements, starters = split_statements(source), _starters(source, main)

    def prints(names: set[str]) -> bool:
        reached = reachable(names, statements)
        return any(_writes(s) for s in statements if s.names.binds & reached and not s.is_import)

    started = used_by(starters)
    if started & _callers(statements, main) and (prints(started) or any(map(_writes, starters))):
        return source
    call = f"{main}()" if prints({main}) else f"if (_r := {main}()) is not None: print(_r)"
    return f"{as_module(source, main)}\n{call}\n"


def _writes(statement: Statement) -> bool:
    return bool(re.search(_WRITES, "\n".join(statement.lines)))


def _callers(statements: list[Statement], main: str) -> set[str]:
    """`main`, and the functions that lead to it."""
    return users_of([main], (s for s in statements if s.name))


def _starters(source: str, main: str) -> list[Statement]:
    if not main or parse(source) is None:
        return []
    statements = split_statements(source)
    tainted, found = _callers(statements, main), []
    for statement in statements:
        names = statement.names
        wraps = bool(statement.name) or main in names.binds
        if statement.is_main_guard or (names.uses_now & tainted and not wraps):
            found.append(statement)
            if not statement.is_main_guard:
                tainted = tainted | names.binds
    return found


def definition_of(name: str, source: str) -> list[str]:
    """All that binds the name, in a form that ignores layout, comments and docstrings."""
    binders = [s for s in split_statements(source) if name in s.names.binds]
    return list(dict.fromkeys(map(_meaning, binders)))


def _meaning(statement: Statement) -> str:
    node = statement.node
    if not isinstance(node, FUNCTIONS) or ast.get_docstring(node) is None:
        return statement.meaning
    bare = copy.copy(node)
    bare.body = node.body[1:]
    return Statement(statement.code, [bare]).meaning


def signature_of(name: str, source: str) -> str:
    """Without annotations, which may name what only the source's project has."""
    for node in reversed(parse(source) or []):
        if isinstance(node, FUNCTIONS) and node.name == name:
            for parameter in ast.walk(node.args):
                if isinstance(parameter, ast.arg):
                    parameter.annotation = None
            keyword = "async def" if isinstance(node, ast.AsyncFunctionDef) else "def"
            return f"{keyword} {name}({ast.unparse(node.args)})"
    return ""
