"""A project's modules, and where each of their names comes from. Nothing here runs them."""

import ast
import importlib.util
import posixpath
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from codetrial.builders.base import Unfit
from codetrial.core.sources import LINK, Files
from codetrial.languages.python.names import DEFINITIONS, FUNCTIONS, IMPORTS, Names
from codetrial.languages.python.parsing import is_main_guard, parse


class Key(NamedTuple):
    """A module-level name. With no name, the module itself."""

    module: str
    name: str = ""

    def __str__(self) -> str:
        return ".".join(filter(None, self))


class Module:
    def __init__(self, name: str, path: str, source: str) -> None:
        self.name, self.path, self.source = name, path, source
        self.lines = source.split("\n")
        self.body = parse(source) or []

    @cached_property
    def binders(self) -> dict[str, list[ast.stmt]]:
        """For each name, the statements that set or change it as the module loads."""
        found: dict[str, list[ast.stmt]] = {}
        changed_by: dict[str, set[str]] = {}
        for node in self.body:
            if not _is_overload(node) and not is_main_guard(node):
                names = Names([node])
                called = names.calls_now | set(map(ast.unparse, _decorators(node)))
                changed = names.changes_now.union(*(changed_by.get(name, ()) for name in called))
                for name in names.binds | changed | _registers_with(node):
                    found.setdefault(name, []).append(node)
                if isinstance(node, FUNCTIONS):
                    changed_by[node.name] = names.changes
        return found

    @cached_property
    def imported(self) -> dict[str, str]:
        """The dotted name that each import stands for, wherever the import is."""
        nodes = (node for top in self.body for node in ast.walk(top))
        return {name: full for node in nodes for name, full in self.imports_of(node)}

    @cached_property
    def stars(self) -> list[str]:
        pairs = (pair for node in self.body for pair in self.imports_of(node))
        return [full.removesuffix(".*") for name, full in pairs if name == "*"]

    def imports_of(self, node: ast.AST) -> Iterator[tuple[str, str]]:
        for alias in node.names if isinstance(node, IMPORTS) else ():
            if isinstance(node, ast.ImportFrom):
                parts = self.name.split(".") + [""] * self.path.endswith("__init__.py")
                above = parts[: -node.level] if node.level else []
                full = ".".join(filter(None, [*above, node.module, alias.name]))
                yield alias.asname or alias.name, full
            else:
                top = alias.name.partition(".")[0]
                yield (alias.asname, alias.name) if alias.asname else (top, top)

    def function(self, name: str) -> ast.FunctionDef | None:
        """Only one that a single plain `def` makes."""
        match self.binders.get(name):
            case [ast.FunctionDef() as node] if node.name == name:
                return node
        return None

    def span(self, node: ast.stmt) -> tuple[int, int]:
        first = min([node.lineno, *(each.lineno for each in _decorators(node))])
        return first - 1, node.end_lineno or first

    def text(self, node: ast.stmt) -> str:
        """As written, with its comments, unless it shares a line with another statement."""
        text = "\n".join(self.lines[slice(*self.span(node))])
        return text if len(parse(text) or ()) == 1 else ast.unparse(node)


class Modules:
    def __init__(self, modules: Iterable[Module]) -> None:
        self.by_name = {module.name: module for module in modules}
        self.by_path = {module.path: module for module in self.by_name.values()}
        self.tops = {name.partition(".")[0] for name in self.by_name} - sys.stdlib_module_names
        parts = [name.split(".") for name in self.by_name]
        self._packages = {".".join(p[:n]) for p in parts for n in range(1, len(p) + 1)}

    def is_own(self, dotted: str) -> bool:
        return dotted.partition(".")[0] in self.tops

    def locate(self, dotted: str, seen: frozenset[Key] = frozenset()) -> Key:
        """Follows an import of the project's own."""
        above, _, name = dotted.rpartition(".")
        return self.member(above, name, seen) if above else Key(name)

    def member(self, package: str, name: str, seen: frozenset[Key] = frozenset()) -> Key:
        module = self.by_name.get(package)
        if module and (found := self.resolve(module, name, seen)):
            return found
        if f"{package}.{name}" in self._packages:
            return Key(f"{package}.{name}")
        raise Unfit(f"it needs what has no Python source: {package}.{name}")

    def resolve(self, module: Module, name: str, seen: frozenset[Key] = frozenset()) -> Key | None:
        """Where a global name is defined. None for one that is built in, or unknown."""
        key = Key(module.name, name)
        if key in seen:
            return None
        binders = module.binders.get(name, [])
        if len(binders) == 1 and isinstance(binders[0], IMPORTS):
            full = dict(module.imports_of(binders[0]))[name]
            return self.locate(full, seen | {key}) if self.is_own(full) else key
        if binders:
            return key
        starred = (self.by_name[star] for star in reversed(module.stars) if star in self.by_name)
        return next(filter(None, (self.resolve(m, name, seen | {key}) for m in starred)), None)


def module_names(paths: Sequence[str], import_folders: Iterable[str]) -> dict[str, str]:
    """By path, each from the first folder that it can be imported from."""
    found: dict[str, str] = {}
    for folder in import_folders:
        for path in paths:
            parts = posixpath.relpath(path, folder).removesuffix(".py").split("/")
            if path.endswith(".py") and all(map(str.isidentifier, parts)) and parts != ["__init__"]:
                found.setdefault(path, ".".join(parts).removesuffix(".__init__"))
    return found


def read_modules(files: Files, names: Mapping[str, str]) -> Modules:
    return Modules(
        Module(name, path, _decoded(files[path][0]))
        for path, name in sorted(names.items())
        if files[path][1] != LINK
    )


def _decoded(data: bytes) -> str:
    try:
        return importlib.util.decode_source(data)
    except (SyntaxError, UnicodeError, LookupError):
        return "?"


def _decorators(node: ast.stmt) -> list[ast.expr]:
    return node.decorator_list if isinstance(node, DEFINITIONS) else []


def _is_overload(node: ast.stmt) -> bool:
    return any(ast.unparse(each).rpartition(".")[2] == "overload" for each in _decorators(node))


def _registers_with(node: ast.stmt) -> set[str]:
    """`@table.register` changes `table`, though it has no brackets."""
    return {
        each.value.id
        for each in _decorators(node)
        if isinstance(each, ast.Attribute)
        and isinstance(each.value, ast.Name)
        and each.attr == "register"
    }
