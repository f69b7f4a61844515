"""A parsed file, and what its names refer to."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import TypeAlias, TypeVar, cast

Function: TypeAlias = ast.FunctionDef | ast.AsyncFunctionDef
_Node = TypeVar("_Node", bound=ast.AST)


def dotted(node: ast.AST) -> str:
    """`a.b.c` as written; empty for anything but a chain of attributes on a name."""
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute) and (base := dotted(node.value)):
        return f"{base}.{node.attr}"
    return ""


def last(name: str) -> str:
    return name.rpartition(".")[2]


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def argument(call: ast.Call, position: int | None, *keywords: str) -> ast.expr | None:
    if position is not None and position < len(call.args):
        return call.args[position]
    return next((item.value for item in call.keywords if item.arg in keywords), None)


def literal(node: ast.AST | None) -> object:
    return node.value if isinstance(node, ast.Constant) else None


def bindings(node: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, str]]:
    """Each name that an import binds, with the full name of what it binds."""
    for alias in node.names:
        if isinstance(node, ast.ImportFrom):
            package = "." * node.level + (f"{node.module}." if node.module else "")
            yield alias.asname or alias.name, package + alias.name
        elif alias.asname:
            yield alias.asname, alias.name
        else:
            top = alias.name.partition(".")[0]
            yield top, top


class Module:
    """Walks the tree once, for all the checks."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tree = ast.parse(text)
        self.parents: dict[ast.AST, ast.AST] = {}
        self._by_type: dict[type, list[ast.AST]] = defaultdict(list)
        queue: list[ast.AST] = [self.tree]
        for node in queue:
            self._by_type[type(node)].append(node)
            for child in ast.iter_child_nodes(node):
                self.parents[child] = node
                queue.append(child)
        self.imports: list[ast.Import | ast.ImportFrom] = [
            *self.all(ast.Import),
            *self.all(ast.ImportFrom),
        ]
        bound = [pair for node in self.imports for pair in bindings(node)]
        self.aliases = {name: target for name, target in bound if name != "*"}
        self.starred = [target.removesuffix(".*") for name, target in bound if name == "*"]
        self.packages = {target.partition(".")[0] for _, target in bound}

    def all(self, kind: type[_Node]) -> list[_Node]:
        return cast(list[_Node], self._by_type.get(kind, []))

    @cached_property
    def functions(self) -> list[Function]:
        return [*self.all(ast.FunctionDef), *self.all(ast.AsyncFunctionDef)]

    @cached_property
    def calls(self) -> list[tuple[str, ast.Call]]:
        return [(self.resolve(call.func), call) for call in self.all(ast.Call)]

    @cached_property
    def lines(self) -> list[str]:
        # Not splitlines, which also breaks at characters that Python's tokeniser does not.
        return self.text.split("\n")

    def resolve(self, node: ast.AST) -> str:
        """The full name. One that nothing imports stands for itself, as in a snippet."""
        head, dot, rest = dotted(node).partition(".")
        return (self.aliases.get(head, head) + dot + rest).removeprefix("builtins.")

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def scope(self, node: ast.AST) -> ast.AST:
        return next((up for up in self.ancestors(node) if isinstance(up, Function)), self.tree)

    def statement_starts(self) -> dict[int, int]:
        """For each continuation line, the line where its statement begins."""
        starts = {}
        for node, parent in self.parents.items():
            if isinstance(parent, ast.stmt) and isinstance(node, ast.expr | ast.withitem):
                part = node.context_expr if isinstance(node, ast.withitem) else node
                for line in range(parent.lineno + 1, (part.end_lineno or 0) + 1):
                    starts[line] = parent.lineno
        return starts
