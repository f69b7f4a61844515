"""What each of a project's definitions needs, rewritten so that all can share one file."""

import ast
import copy
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from codetrial.builders.base import Unfit
from codetrial.builders.chains.modules import Key, Module, Modules
from codetrial.graders.analysis.names import dotted
from codetrial.languages.python.names import BUILTINS, IMPORTS, Names

_OUTSIDE = {
    "the clock": r"time\.(time|monotonic|perf_counter|process_time|sleep|localtime)(_ns)?"
    r"|time\.(clock_gettime.*|(gm|c|asc)time\(\)|strftime\(_\))|.*\.(now|utcnow|today)",
    "randomness": r"(random|secrets|numpy\.random)\..*|os\.urandom|uuid\.uuid[14]",
    "the host": r"os\.(environ.*|get\w+|listdir|scandir|walk|stat|system|uname|name|cpu_count)"
    r"|os\.path\.(exists|is(file|dir|link)|get\w+|expand\w+|abspath|realpath)"
    r"|(platform|subprocess|getpass|tempfile|locale|shutil|glob)\..*|socket\.(get|socket).*"
    r"|sys\.(platform|argv|stdin|executable|path|modules).*|time\.(timezone|tzname|altzone)"
    r"|pathlib\.Path\.(home|cwd)|open|input|__file__",
}


class Piece(NamedTuple):
    """One module-level statement, or one name's import."""

    code: str
    place: tuple[str, int]
    """Its module and line. An import has neither."""
    needs: tuple[Key, ...] = ()
    packages: frozenset[str] = frozenset()
    """The top-level modules that it imports."""
    touches: str = ""
    """Such as "the clock: time.time"."""


class Graph:
    def __init__(self, modules: Modules) -> None:
        self.modules = modules
        self._pieces: dict[Key, list[Piece]] = {}

    def function(self, key: Key) -> ast.FunctionDef | None:
        return self.modules.by_name[key.module].function(key.name)

    def pieces(self, key: Key) -> list[Piece]:
        """Raises Unfit."""
        if key not in self._pieces:
            module = self.modules.by_name[key.module]
            if key.name == "*":
                stars = (star for star in module.stars if not self.modules.is_own(star))
                self._pieces[key] = [_import(f"from {star} import *", star) for star in stars]
            else:
                nodes = module.binders[key.name]
                self._pieces[key] = [self._piece(module, node, key.name) for node in nodes]
        return self._pieces[key]

    def needs(self, key: Key) -> list[Key]:
        return [need for piece in self.pieces(key) for need in piece.needs]

    def reach(self, keys: Iterable[Key], into: Callable[[Key], bool] = lambda _: True) -> list[Key]:
        """The keys and all that they need, each after its needs where no cycle forbids."""
        done: dict[Key, None] = {}
        seen: set[Key] = set()
        waiting = [(key, False) for key in reversed(list(keys))]
        while waiting:
            key, is_ready = waiting.pop()
            if is_ready:
                done[key] = None
            elif key not in seen and into(key):
                seen.add(key)
                waiting += [(key, True), *((need, False) for need in reversed(self.needs(key)))]
        return list(done)

    def _piece(self, module: Module, node: ast.stmt, name: str) -> Piece:
        if isinstance(node, IMPORTS):
            full = dict(module.imports_of(node))[name]
            if self.modules.is_own(full):
                raise Unfit(f"it needs a name that is imported and then changed: {name}")
            alone = copy.copy(node)
            alone.names = [a for a in node.names if (a.asname or a.name.split(".")[0]) == name]
            return _import(ast.unparse(alone), full)
        flattener = _Flattener(self.modules, module)
        try:
            flat = flattener.flatten(node)
            same = ast.dump(flat) == ast.dump(node)
            code = module.text(node) if same else ast.unparse(flat)
        except RecursionError:
            raise Unfit(f"it needs code that is nested too deeply: {name}") from None
        imports = (full for part in ast.walk(flat) for _, full in module.imports_of(part))
        return Piece(
            code=code,
            place=(module.name, node.lineno),
            needs=tuple(sorted(flattener.needs)),
            packages=frozenset(full.partition(".")[0] for full in imports),
            touches=next(_outside(module, flat), ""),
        )


def _import(code: str, full: str) -> Piece:
    return Piece(code, ("", 0), packages=frozenset([full.partition(".")[0]]))


def _outside(module: Module, node: ast.stmt) -> Iterator[str]:
    inside = {name for part in ast.walk(node) for name, _ in module.imports_of(part)}
    names = {n for n in Names([node]).uses if n in module.imported or n not in module.binders}
    for part in ast.walk(node):
        root, *rest = dotted(part.func if isinstance(part, ast.Call) else part).split(".")
        if root in names | inside:
            full = ".".join([module.imported.get(root, root), *rest])
            # Some read the clock only where they are given no time.
            if isinstance(part, ast.Call) and full.startswith("time."):
                full += f"({', '.join('_' * len(part.args))})"
            yield from (f"{k}: {full}" for k, sign in _OUTSIDE.items() if re.fullmatch(sign, full))


class _Flattener(ast.NodeTransformer):
    """Takes out the project's own imports, and calls all that they bring by its own name."""

    def __init__(self, modules: Modules, module: Module) -> None:
        self.needs: set[Key] = set()
        self._modules, self._module = modules, module
        self._found: dict[str, Key] = {}
        self._renamed: set[str] = set()
        """New names, which a local variable may have too."""

    def flatten(self, original: ast.stmt) -> ast.stmt:
        node = copy.deepcopy(original)
        lazy = self._module.imported.get("annotations") == "__future__.annotations"
        for part in ast.walk(node):
            _quote_annotations(part, lazy)
        for name in sorted(Names([node]).uses):
            if key := self._modules.resolve(self._module, name):
                self._found[name] = key
            elif name not in BUILTINS:
                self.needs.add(Key(self._module.name, "*"))
        flat: ast.stmt = self.visit(node)
        names = Names([flat])
        if hidden := self._renamed - names.uses - names.changes - names.binds:
            raise Unfit(f"it needs two things of one name: {min(hidden)}")
        return flat

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> ast.stmt:
        pairs = list(self._module.imports_of(node))
        if not any(self._modules.is_own(full) for _, full in pairs):
            return node
        self._found |= {name: self._modules.locate(full) for name, full in pairs}
        # A module-level import is there for other statements, which know only the name it gives.
        self.needs |= {self._found[name] for name, _ in pairs if self._found[name].name}
        return ast.Pass()

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.stmt:
        return self.visit_Import(node)

    def visit_Attribute(self, node: ast.Attribute | ast.Name) -> ast.AST:
        root, *rest = dotted(node).split(".")
        if not (key := self._found.get(root)):
            return self.generic_visit(node)
        while rest and not key.name:
            key = self._modules.member(key.module, rest.pop(0))
        if not key.name:
            raise Unfit(f"it needs a whole module of the project: {key}")
        self.needs.add(key)
        self._renamed |= {key.name} - {root}
        flat: ast.Name | ast.Attribute = ast.Name(key.name, ast.Load())
        for name in rest:
            flat = ast.Attribute(flat, name, ast.Load())
        flat.ctx = node.ctx
        return flat

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return self.visit_Attribute(node)


def _quote_annotations(node: ast.AST, lazy: bool) -> None:
    """They then still tell the reader, and bring in nothing that the code does not need."""
    field = "returns" if hasattr(node, "returns") else "annotation"
    value = getattr(node, field, None)
    # A class's fields may be read from its annotations.
    if value is None or (isinstance(node, ast.AnnAssign) and not lazy):
        return
    if not Names([value]).uses <= BUILTINS:
        setattr(node, field, ast.Constant(ast.unparse(value)))
