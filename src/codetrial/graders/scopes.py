"""What the names in an answer stand for, by Python's scopes, as far as its source shows."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from codetrial.graders.analysis.names import argument, bindings

COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
IMPORTERS = frozenset({"builtins.__import__", "importlib.__import__", "importlib.import_module"})
Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_NAMING = (
    ast.FunctionDef,
    ast.AsyncFunctionDef,
    ast.ClassDef,
    ast.ExceptHandler,
    ast.MatchAs,
    ast.MatchStar,
)
# Answers are read outside the sandbox, so the aliases and rebindings to follow are bounded.
_DEEPEST, _MOST_VALUES = 8, 32


class Scopes:
    def __init__(self, module: ast.Module) -> None:
        self.nodes = list(ast.walk(module))
        self.parents = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}
        self._scope_of: dict[ast.AST, ast.AST] = {}
        self._bound: defaultdict[tuple[ast.AST, str], list[ast.AST]] = defaultdict(list)
        self._imported: dict[ast.AST, str] = {}
        self._starred: list[str] = []
        self._names: dict[tuple[ast.AST, int], set[str]] = {}
        self._module = module
        for parent in self.nodes:
            for node in ast.iter_child_nodes(parent):
                self._scope_of[node] = self._scope_within(parent, node)
        for node in self.nodes:
            self._bind(node)

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            yield (node := self.parents[node])

    def function_of(self, node: ast.AST) -> Function | None:
        """The one whose call runs it."""
        while node is not self._module:
            if isinstance(node := self._scope_of[node], Function):
                return node
        return None

    def values(self, name: ast.Name) -> list[ast.AST]:
        """The definitions, parameters, imports and assigned values. A built-in name has none."""
        own = scope = self._scope_of[name]
        while True:
            found = self._bound.get((scope, name.id), [])[:_MOST_VALUES]
            if scope is own and isinstance(scope, ast.Module | ast.ClassDef):
                # It is read as the file loads, when only the statements above it have run.
                found = [each for each in found if _end(each) < _end(name)]
            elif isinstance(scope, ast.ClassDef):
                found = []
            if found or scope is self._module:
                return found
            scope = self._scope_of[scope]

    def names(self, node: ast.AST, depth: int = _DEEPEST) -> set[str]:
        """Such as `os.path.join` and `builtins.max`. There is none for what the answer made."""
        if depth and (node, depth) not in self._names:
            self._names[node, depth] = self._find_names(node, depth - 1)
        return self._names.get((node, depth), set())

    def attribute(self, node: ast.AST) -> tuple[ast.AST, set[str]]:
        """The owner and the name in `a.b`, or in `getattr(a, "b")`."""
        match node:
            case ast.Attribute():
                return node.value, {node.attr}
            case ast.Call(func=ast.Name(id="getattr"), args=[owner, name, *_]):
                return owner, self.texts(name)
        return node, set()

    def texts(self, node: ast.AST | None) -> set[str]:
        options = self.values(node) if isinstance(node, ast.Name) else [node]
        constants = (each.value for each in options if isinstance(each, ast.Constant))
        return {value for value in constants if isinstance(value, str)}

    def _find_names(self, node: ast.AST, depth: int) -> set[str]:
        if node in self._imported:
            return {self._imported[node]}
        if isinstance(node, ast.Name):
            if values := self.values(node):
                return {name for value in values for name in self.names(value, depth)}
            if node.id == "__builtins__":
                return {"builtins"}
            return {f"{origin}.{node.id}" for origin in ("builtins", *self._starred)}
        owner, parts = self.attribute(node)
        if isinstance(node, ast.Subscript):
            owner, parts = node.value, self.texts(node.slice)
            if "sys.modules" in self.names(owner, depth):
                return parts
        elif isinstance(node, ast.Call) and not parts:
            loads = self.names(node.func, depth) & {*IMPORTERS, "sys.modules.get"}
            return self.texts(argument(node, 0, "name")) if loads else set()
        return {f"{name}.{part}" for part in parts for name in self.names(owner, depth)}

    def _scope_within(self, parent: ast.AST, node: ast.AST) -> ast.AST:
        """Decorators, defaults, bases and a comprehension's first source belong outside."""
        if isinstance(parent, ast.Lambda):
            opens = node is parent.body
        elif isinstance(parent, Function | ast.ClassDef):
            opens = isinstance(node, ast.stmt)
        elif isinstance(parent, ast.comprehension) and node is parent.iter:
            whole = self.parents[parent]
            assert isinstance(whole, COMPREHENSIONS)
            return self._scope_of[whole if parent is whole.generators[0] else parent]
        else:
            opens = isinstance(parent, (ast.Module, *COMPREHENSIONS))
        return parent if opens else self._scope_of[parent]

    def _bind(self, node: ast.AST) -> None:
        scope = self._scope_of.get(node, node)
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias, (name, target) in zip(node.names, bindings(node), strict=True):
                self._imported[alias] = target
                self._bound[scope, name].append(alias)
                self._starred += [target.removesuffix(".*")] if name == "*" else []
        elif isinstance(node, ast.arg):
            self._bound[self.parents[self.parents[node]], node.arg].append(node)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            self._bound[scope, node.id].append(self._assigned(node))
        elif isinstance(node, _NAMING) and node.name:
            self._bound[scope, node.name].append(node)

    def _assigned(self, target: ast.Name) -> ast.AST:
        """The whole value, where the name takes only an item of it."""
        parts = ast.Tuple | ast.List | ast.Starred
        binder = next(up for up in self.ancestors(target) if not isinstance(up, parts))
        found: ast.AST = getattr(binder, "iter", None) or getattr(binder, "value", None) or binder
        return found


def _end(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "end_lineno", 0), getattr(node, "end_col_offset", 0)
