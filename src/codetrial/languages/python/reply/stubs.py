"""Completes an answer with the code that the prompt began."""

import ast
import re
from itertools import takewhile

from codetrial.languages.python.names import FUNCTIONS, IMPORTS
from codetrial.languages.python.statements import (
    Statement,
    bound_by,
    is_code_line,
    margin,
    reindent,
    split_statements,
)

ASSUMED_MODULES = ("math", "re")
"""A reply that fills in a function may use these unimported: published chat scores allow it."""


class Stub:
    def __init__(self, source: str, entry_points: tuple[str, ...]) -> None:
        statements = split_statements(source)
        last = statements[-1] if statements else None
        self.unfinished = last if last and last.name else None
        """The definition that the prompt leaves open."""
        self.given = [
            statement
            for statement in statements
            if statement is not self.unfinished
            and statement.name not in entry_points
            and statement.names.binds
        ]
        """The prompt's imports and helpers."""
        if self.unfinished and isinstance(self.unfinished.node, FUNCTIONS):
            inner = [node for node in self.unfinished.node.body if isinstance(node, IMPORTS)]
            self.given += [Statement(ast.unparse(node) + "\n", [node]) for node in inner]

    def prelude(self, program: list[Statement]) -> list[Statement]:
        """What goes before the answer."""
        if not self.unfinished:
            return self.given
        bound = bound_by([*self.given, *program])
        assumed = [
            f"import {module}  # Added by codetrial: the reply uses it without importing it.\n"
            for module in ASSUMED_MODULES
            if module not in bound
            and any(module in s.names.uses and f"{module}." in s.code for s in program)
        ]
        return split_statements("".join(assumed)) + self.given

    def complete(self, text: str, statements: list[Statement]) -> list[Statement] | None:
        """The text read as the rest of the open definition; None if it is not a body."""
        if not self.unfinished or any(s.name == self.unfinished.name for s in statements):
            return None
        returning = [statement for statement in statements if statement.names.returns]
        lines = text.split("\n")
        start = next((n for n, line in enumerate(lines) if _begins_body(line)), None)
        if start is None or not (returning or _lost_first_margin(lines[start:], statements)):
            return None
        # Imports at the margin can come before an indented body, or begin a stripped one.
        imports = list(takewhile(lambda s: s.is_import and not margin(lines[s.line]), statements))
        if imports:
            after = imports[-1].line + imports[-1].code.count("\n")
            start = next((n for n in range(after, len(lines)) if _begins_body(lines[n])), start)
        readings = _readings(lines, start, returning, _body_margin(self.unfinished))
        programs = [split_statements(self.unfinished.code + reading) for reading in readings]
        return imports + next((program for program in programs if program[0].node), programs[0])


def _begins_body(line: str) -> bool:
    indented_remark = bool(margin(line)) and line.lstrip().startswith(("#", "else:", "elif "))
    return indented_remark or is_code_line(line.strip())


def _lost_first_margin(lines: list[str], statements: list[Statement]) -> bool:
    """A stripped body that starts with a helper reads as one broken definition."""
    definitions = [statement for statement in statements if statement.name]
    broken = bool(definitions) and not definitions[0].node and not margin(lines[0])
    deep = any(line.startswith(" " * 8) for line in lines[1:4])
    return broken and deep and any(re.match(r" {4}return\b", line) for line in lines)


def _readings(lines: list[str], start: int, returning: list[Statement], inner: str) -> list[str]:
    """Ways to place the lines under the definition, the likeliest first."""
    rest = "\n".join(lines[start:])
    if outer := margin(lines[start]):
        return [rest, _shifted(lines, start, _margin_end(lines, start), outer, inner)]
    # Stripping a reply takes the indentation from its first line alone.
    stripped = inner + rest
    if not returning or margin(lines[returning[-1].line]):
        return [stripped]
    end = returning[-1].line + returning[-1].code.count("\n")
    return [_shifted(lines, start, end, "", inner), stripped]


def _margin_end(lines: list[str], start: int) -> int:
    outside = (n for n in range(start, len(lines)) if re.match(r"[^\s#]", lines[n]))
    return next(outside, len(lines))


def _shifted(lines: list[str], start: int, end: int, old: str, new: str) -> str:
    return "\n".join([reindent("\n".join(lines[start:end]), old, new), *lines[end:]])


def _body_margin(definition: Statement) -> str:
    node: ast.AST | None = definition.node
    while isinstance(node, ast.ClassDef):
        node = node.body[-1]
    if isinstance(node, FUNCTIONS):
        return " " * node.body[0].col_offset
    return margin(definition.code.rstrip().rpartition("\n")[2]) + "    "
