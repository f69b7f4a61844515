"""Finds functions that can call themselves. One that only stores itself for later does not."""

import ast
import collections
import io
from collections.abc import Iterator

from codetrial.graders.analysis.names import dotted, last, words
from codetrial.graders.scopes import COMPREHENSIONS, Function, Scopes

_CALL_THEIR_ARGUMENT = words(
    "map filter filterfalse reduce starmap accumulate takewhile dropwhile groupby submit sub subn"
)
_WRAP_THEIR_ARGUMENT = words("partial cache lru_cache staticmethod")
_CONSTRUCTORS = ("__init__", "__new__", "__post_init__")
_COMMON_METHODS = {
    name for kind in (list, dict, set, str, collections.deque, io.StringIO) for name in dir(kind)
}
_HOLDERS = ast.Dict | ast.List | ast.Tuple | ast.IfExp | ast.BoolOp | ast.NamedExpr
_Definition = ast.FunctionDef | ast.AsyncFunctionDef


def recursive_functions(scopes: Scopes) -> Iterator[Function]:
    calls = _CallGraph(scopes).edges()
    for function, direct in calls.items():
        reached, waiting = set(), list(direct)
        while waiting:
            if (other := waiting.pop()) not in reached:
                reached.add(other)
                waiting += calls.get(other, ())
        if function in reached:
            yield function


class _CallGraph:
    def __init__(self, scopes: Scopes) -> None:
        self._scopes = scopes
        self._calls = [node for node in scopes.nodes if isinstance(node, ast.Call)]
        self._classes = [node for node in scopes.nodes if isinstance(node, ast.ClassDef)]
        self._stored: dict[str, list[ast.AST]] = collections.defaultdict(list)
        self._registered: dict[ast.AST, list[ast.AST]] = collections.defaultdict(list)
        for node in scopes.nodes:
            match node:
                case ast.Assign(targets=[ast.Attribute(attr=attribute)]):
                    self._stored[attribute].append(node.value)
            for each in node.decorator_list if isinstance(node, _Definition) else ():
                # As in `functools.singledispatch`.
                match getattr(each, "func", each):
                    case ast.Attribute(value=ast.Name() as generic, attr="register"):
                        for value in scopes.values(generic):
                            self._registered[value].append(node)
        self._numerous = {
            made
            for call in self._calls
            for made in self._named_classes(call)
            for up in scopes.ancestors(call)
            if up is made or isinstance(up, (ast.For, ast.While, *COMPREHENSIONS))
        }
        self._higher_order = {
            scopes.parents[scopes.parents[value]]
            for call in self._calls
            for name in _run_by(call)
            if isinstance(name, ast.Name)
            for value in scopes.values(name)
            if isinstance(value, ast.arg)
        }

    def edges(self) -> dict[Function, set[Function]]:
        found: dict[Function, set[Function]] = collections.defaultdict(set)
        for node in self._scopes.nodes:
            if isinstance(node, ast.Call | ast.Attribute) and (
                by := self._scopes.function_of(node)
            ):
                found[by].update(self._callees(node, by))
        return dict(found)

    def _callees(self, node: ast.Call | ast.Attribute, caller: Function) -> Iterator[Function]:
        if isinstance(node, ast.Attribute):
            if isinstance(node.ctx, ast.Load):
                yield from filter(_is_property, self._functions([node]))
            return
        callees = set(self._functions(_run_by(node)))
        yield from callees
        if callees & self._higher_order:
            yield from self._functions([*node.args, *(each.value for each in node.keywords)])
        # `again(again, n)` is recursion without a name.
        if isinstance(node.func, ast.Name) and node.func.id in map(dotted, node.args):
            yield from (caller for v in self._scopes.values(node.func) if isinstance(v, ast.arg))

    def _functions(self, expressions: list[ast.expr]) -> Iterator[Function]:
        """Those that calling one of these may run. A table stands for all that it holds."""
        seen: set[ast.AST] = set()
        waiting: list[ast.AST] = [*expressions]
        while waiting:
            if (node := waiting.pop()) not in seen:
                seen.add(node)
                waiting += self._stands_for(node)
                if isinstance(node, Function):
                    yield node

    def _stands_for(self, node: ast.AST) -> list[ast.AST]:
        match node:
            case ast.Name():
                return self._scopes.values(node)
            case ast.Attribute():
                owners = self._owners(node)
                return [*_members(owners, node.attr), *(self._stored[node.attr] if owners else ())]
            case ast.ClassDef():
                return [each for name in _CONSTRUCTORS for each in _members([node], name)]
            case ast.Subscript(value=table) | ast.Call(func=ast.Attribute(value=table, attr="get")):
                return [table]
            case ast.Call(func=maker, args=[first, *_]):
                wraps = last(dotted(getattr(maker, "func", maker))) in _WRAP_THEIR_ARGUMENT
                return [first] if wraps else []
        if isinstance(node, _HOLDERS):
            return list(ast.iter_child_nodes(node))
        return self._registered.get(node, [])

    def _owners(self, member: ast.Attribute) -> list[ast.ClassDef]:
        """The answer's classes that this may be a member of."""
        owner = member.value
        sources = self._scopes.values(owner) if isinstance(owner, ast.Name) else []
        known = [found for each in (owner, *sources) for found in self._named_classes(each)]
        if known:
            heirs = [c for c in self._classes if set(known) & set(self._bases(c))]
            return [*known, *heirs, *(base for each in known for base in self._bases(each))]
        if member.attr in _COMMON_METHODS or self._scopes.names(owner):
            return []
        # An unknown object may be one node of a tree, but hardly a class's only instance.
        definers = [each for each in self._classes if _members([each], member.attr)]
        return definers if len(definers) == 1 and definers[0] in self._numerous else []

    def _bases(self, node: ast.ClassDef) -> list[ast.ClassDef]:
        return [found for base in node.bases for found in self._named_classes(base)]

    def _named_classes(self, node: ast.AST) -> list[ast.ClassDef]:
        """Of `Name`, `Name()`, or a method's first parameter."""
        parents = self._scopes.parents
        if isinstance(node, ast.arg):
            method = parents[parents[node]]
            assert isinstance(method, Function)
            is_self = [*method.args.posonlyargs, *method.args.args][:1] == [node]
            found = [parents[method]] if is_self and "staticmethod" not in _marks(method) else []
        else:
            name = node.func if isinstance(node, ast.Call) else node
            found = self._scopes.values(name) if isinstance(name, ast.Name) else []
        return [each for each in found if isinstance(each, ast.ClassDef)]


def _run_by(call: ast.Call) -> list[ast.expr]:
    name = getattr(call.func, "attr", dotted(call.func))
    handed = call.args[:2] if name in _CALL_THEIR_ARGUMENT else []
    return [call.func, *handed, *(each.value for each in call.keywords if each.arg == "key")]


def _members(owners: list[ast.ClassDef], name: str) -> list[ast.AST]:
    body = [member for owner in owners for member in owner.body]
    methods = [each for each in body if isinstance(each, _Definition) and each.name == name]
    # Reading a property does not run its setter.
    return [each for each in methods if not _marks(each) & {"setter", "deleter"}]


def _marks(function: Function) -> set[str]:
    return {last(dotted(each)) for each in getattr(function, "decorator_list", ())}


def _is_property(function: Function) -> bool:
    return bool(_marks(function) & {"property", "cached_property"})
