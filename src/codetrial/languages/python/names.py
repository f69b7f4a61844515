"""Which module-level names a statement defines, reads and changes."""

import ast
import builtins
from collections.abc import Iterator, Sequence

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
BUILTINS = frozenset(dir(builtins))

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_CHANGING_METHODS = {
    *("add", "append", "appendleft", "clear", "discard", "extend", "insert", "pop"),
    *("register", "remove", "reverse", "setdefault", "sort", "update"),
}


class Names:
    """An estimate from syntax alone. "Now" is while the module loads."""

    def __init__(self, nodes: Sequence[ast.AST] = ()) -> None:
        self.binds: set[str] = set()
        self.uses: set[str] = set()
        self.uses_now: set[str] = set()
        self.calls_now: set[str] = set()
        self.changes: set[str] = set()
        self.changes_now: set[str] = set()
        self.returns = False
        """Has a `return` or `yield` outside any function, so it is part of a body."""
        top = _Scope(nodes)
        self.binds, self.returns = top.stores, top.returns
        self._take(top, frozenset(top.loop_variables), now=True)
        # A work list and not recursion, since a reply can nest as deeply as it likes.
        pending = [(child, frozenset(top.loop_variables), True) for child in top.children]
        while pending:
            node, outer, now = pending.pop()
            scope = _Scope(_inside(node))
            now = now and not isinstance(node, (*FUNCTIONS, ast.Lambda))
            if isinstance(node, ast.ClassDef):
                methods = {item.name for item in node.body if isinstance(item, DEFINITIONS)}
                self._take(scope, outer | methods, now)
            else:
                outer = (outer | scope.stores) - scope.globals
                self._take(scope, outer, now)
            pending += [(child, outer, now) for child in scope.children]

    @property
    def sets(self) -> set[str]:
        return self.binds | self.changes_now

    def _take(self, scope: "_Scope", local: frozenset[str], now: bool) -> None:
        changed = (scope.changes - local) | (scope.globals & scope.stores)
        self.uses |= scope.loads - local
        self.changes |= changed
        if now:
            self.uses_now |= scope.loads - local
            self.calls_now |= scope.calls - local
            self.changes_now |= changed


class _Scope:
    """The names in one scope, without those of the scopes inside it."""

    def __init__(self, nodes: Sequence[ast.AST]) -> None:
        self.loads: set[str] = set()
        self.stores: set[str] = set()
        self.calls: set[str] = set()
        self.changes: set[str] = set()
        self.globals: set[str] = set()
        self.loop_variables: set[str] = set()
        self.children: list[ast.AST] = []
        self.returns = False
        pending = list(nodes)
        while pending:
            node = pending.pop()
            if isinstance(node, ast.Name):
                (self.stores if isinstance(node.ctx, ast.Store) else self.loads).add(node.id)
            elif isinstance(node, (*DEFINITIONS, ast.Lambda, *_COMPREHENSIONS)):
                self.children.append(node)
                self.stores.update([node.name] if isinstance(node, DEFINITIONS) else [])
                pending += _outside(node)
            else:
                self._note(node)
                pending += ast.iter_child_nodes(node)

    def _note(self, node: ast.AST) -> None:
        match node:
            case ast.Call(func=ast.Attribute(attr=method)) if method in _CHANGING_METHODS:
                self.changes.add(root_name(node))
            case ast.Call():
                self.calls.add(root_name(node))
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                self.changes.add(root_name(node))
            case ast.AugAssign(target=ast.Name(id=name)):
                self.loads.add(name)
                self.changes.add(name)
            case ast.alias():
                self.stores.add(node.asname or node.name.partition(".")[0])
            case (
                ast.arg(arg=name) | ast.MatchAs(name=str(name)) | ast.ExceptHandler(name=str(name))
            ):
                self.stores.add(name)
            case ast.For(target=target):
                self.loop_variables |= {n.id for n in ast.walk(target) if isinstance(n, ast.Name)}
            case ast.Global():
                self.globals.update(node.names)
            case ast.Return() | ast.Yield() | ast.YieldFrom():
                self.returns = True


def root_name(node: ast.AST) -> str:
    """`a` for `a.b[0].c()`; empty where the chain does not start at a name."""
    while isinstance(node, ast.Call | ast.Attribute | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _parameters(node: ast.arguments) -> list[ast.arg]:
    every = [*node.posonlyargs, *node.args, *node.kwonlyargs, node.vararg, node.kwarg]
    return [parameter for parameter in every if parameter]


def _outside(node: ast.AST) -> Iterator[ast.AST]:
    """The parts of a new scope's node that the enclosing scope evaluates."""
    if isinstance(node, DEFINITIONS):
        yield from node.decorator_list
    if isinstance(node, ast.ClassDef):
        yield from (*node.bases, *node.keywords)
    if isinstance(node, (*FUNCTIONS, ast.Lambda)):
        annotations = [parameter.annotation for parameter in _parameters(node.args)]
        parts = [*node.args.defaults, *node.args.kw_defaults, *annotations]
        yield from filter(None, [*parts, getattr(node, "returns", None)])


def _inside(node: ast.AST) -> Sequence[ast.AST]:
    if isinstance(node, (*FUNCTIONS, ast.Lambda)):
        body = [node.body] if isinstance(node, ast.Lambda) else node.body
        return [*(ast.arg(parameter.arg) for parameter in _parameters(node.args)), *body]
    return node.body if isinstance(node, ast.ClassDef) else list(ast.iter_child_nodes(node))
