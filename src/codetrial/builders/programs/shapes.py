"""Makes a contest solution into definitions alone, with one function that starts it."""

import ast
import itertools
from collections import Counter

from codetrial.builders.base import Unfit
from codetrial.builders.chains.graph import Graph
from codetrial.builders.chains.modules import Module, Modules
from codetrial.languages.python.chain_sources import join_parts
from codetrial.languages.python.names import BUILTINS, DEFINITIONS, IMPORTS, Names
from codetrial.languages.python.parsing import is_main_guard, parse, parse_module
from codetrial.suites.apps import PRELUDE

MODULE = "solution"
_EFFECTS = {"input", "open", "print", "sys", "os", "io", "stdin", "stdout", "exit", "quit"}


def graph_of(source: str) -> Graph:
    return Graph(Modules([Module(MODULE, f"{MODULE}.py", source)]))


def shaped(source: str, function: str) -> tuple[str, str]:
    """The new source and its entry point. `function` is what the tests call, if any.

    It is a guess from syntax, which the official tests must then accept.
    """
    if not (body := parse(source)):
        raise Unfit("it is not Python 3")
    try:
        return _as_function(body, function) if function else _as_program(body)
    except RecursionError:
        raise Unfit("it is nested too deeply") from None


def _as_program(body: list[ast.stmt]) -> tuple[str, str]:
    nodes = [part for node in body for part in _unguarded(node)]
    kept, script = _parted(nodes)
    match script:
        case [ast.Expr(ast.Call(ast.Name(name), [], []))] if any(
            isinstance(node, ast.FunctionDef) and node.name == name for node in kept
        ):
            return _text(kept), name
    names = Names(nodes)
    choices = itertools.chain(("main", "solve", "run"), (f"main{n}" for n in itertools.count(2)))
    entry = next(name for name in choices if name not in names.binds | names.uses)
    used = Names(kept)
    shared = sorted(Names(script).binds & (used.uses | used.changes | used.binds))
    (wrapper,) = parse_module(f"def {entry}(): pass").body
    assert isinstance(wrapper, ast.FunctionDef)
    wrapper.body = [*([ast.Global(shared)] if shared else []), *script] or wrapper.body
    return _text([*kept, wrapper]), entry


def _unguarded(node: ast.stmt) -> list[ast.stmt]:
    if is_main_guard(node):
        return node.body
    return [] if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) else [node]


def _parted(nodes: list[ast.stmt]) -> tuple[list[ast.stmt], list[ast.stmt]]:
    """Definitions and constants, and then the statements that do the work."""
    names = [Names([node]) for node in nodes]
    writers = Counter(name for each in names for name in each.binds | each.changes)
    fixed = set(BUILTINS) - writers.keys()
    kept: list[ast.stmt] = []
    script: list[ast.stmt] = []
    for node, each in zip(nodes, names, strict=True):
        is_constant = (
            isinstance(node, ast.Assign | ast.AnnAssign)
            and each.uses <= fixed - _EFFECTS
            and all(writers[name] == 1 for name in each.binds | each.changes)
        )
        if is_constant or isinstance(node, IMPORTS):
            fixed |= each.binds
        (kept if is_constant or isinstance(node, (*DEFINITIONS, *IMPORTS)) else script).append(node)
    return kept, script


def _as_function(body: list[ast.stmt], function: str) -> tuple[str, str]:
    """The methods of a class that only holds them become functions."""
    owner, _, name = function.rpartition(".")
    nodes: list[ast.stmt] = []
    for node in body:
        if isinstance(node, ast.ClassDef) and node.name == owner:
            methods = [part for part in node.body if isinstance(part, ast.FunctionDef)]
            nodes += map(_Unbinder({method.name for method in methods}).unbind, methods)
        else:
            nodes.append(node)
    names = Names(nodes)
    lacking = names.uses - names.binds - BUILTINS
    assumed = [node for node in parse_module(PRELUDE).body if Names([node]).binds & lacking]
    if lacking - Names(assumed).binds:
        assumed += [node for node in parse_module(PRELUDE).body if "*" in Names([node]).binds]
    return _text([*assumed, *nodes]), name


class _Unbinder(ast.NodeTransformer):
    def __init__(self, methods: set[str]) -> None:
        self._methods = methods

    def unbind(self, method: ast.FunctionDef) -> ast.FunctionDef:
        method.args.args = [each for each in method.args.args if each.arg != "self"]
        self.visit(method)
        return method

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if ast.unparse(node.value) == "self" and node.attr in self._methods:
            return ast.Name(node.attr, node.ctx)
        return self.generic_visit(node)


def _text(nodes: list[ast.stmt]) -> str:
    imports = "\n".join(ast.unparse(node) for node in nodes if isinstance(node, IMPORTS))
    return join_parts([imports, *(ast.unparse(n) for n in nodes if not isinstance(n, IMPORTS))])
