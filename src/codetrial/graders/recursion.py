"""Finds functions that can reach themselves, by name and with Python's scopes."""

import ast
from collections.abc import Iterator

_Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_Scope = dict[str, _Function | None]
"""None for a name that is bound to anything else."""


def recursive_functions(module: ast.Module) -> Iterator[_Function]:
    uses: dict[_Function, set[_Function]] = {}
    _collect(module, {}, uses)
    for function, direct in uses.items():
        reached, waiting = set(), list(direct)
        while waiting:
            if (other := waiting.pop()) not in reached:
                reached.add(other)
                waiting += uses.get(other, ())
        if function in reached:
            yield function


def _own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    """Without the insides of the functions and classes that it holds."""
    waiting = list(ast.iter_child_nodes(scope))
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, _Function | ast.ClassDef):
            waiting += ast.iter_child_nodes(node)


def _bindings(nodes: list[ast.AST]) -> _Scope:
    names: _Scope = {node.arg: None for node in nodes if isinstance(node, ast.arg)}
    names |= {n.id: None for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    names |= {n.asname or n.name: None for n in nodes if isinstance(n, ast.alias)}
    for node in nodes:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            names[node.name] = node
        elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda):
            names |= {each.id: node.value for each in node.targets if isinstance(each, ast.Name)}
    return names


def _collect(scope: ast.AST, outer: _Scope, uses: dict[_Function, set[_Function]]) -> None:
    nodes = list(_own_nodes(scope))
    own = _bindings(nodes)
    if isinstance(scope, ast.ClassDef):
        owners = ("self", "cls", scope.name)
        own = {f"{owner}.{name}": method for name, method in own.items() for owner in owners}
    visible = outer | own
    if isinstance(scope, _Function):
        named = (_spelling(node) for node in nodes)
        uses[scope] = {found for name in named if (found := visible.get(name))}
        uses[scope] |= {node for node in nodes if isinstance(node, ast.Lambda)}
    for node in nodes:
        if isinstance(node, _Function | ast.ClassDef):
            _collect(node, visible, uses)


def _spelling(node: ast.AST) -> str:
    if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
        return f"{node.value.id}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""
