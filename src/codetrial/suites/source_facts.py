"""What a task's Python source imports and spells out. One that does not parse holds nothing."""

import ast
from collections.abc import Iterator

from codetrial.languages.python.parsing import parse


def _nodes(source: str) -> Iterator[ast.AST]:
    return (node for statement in parse(source) or () for node in ast.walk(statement))


def modules_in(*sources: str) -> set[str]:
    """The top-level ones, wherever the import is."""
    names = set()
    for node in (node for source in sources for node in _nodes(source)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.add(node.module)
    return {name.partition(".")[0] for name in names}


def strings_in(source: str) -> set[str]:
    constants = (node.value for node in _nodes(source) if isinstance(node, ast.Constant))
    return {value for value in constants if isinstance(value, str)}
