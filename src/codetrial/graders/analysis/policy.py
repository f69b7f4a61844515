"""A team's banned imports and calls."""

import ast
from collections.abc import Iterator
from fnmatch import fnmatchcase

from codetrial.core.findings import Finding
from codetrial.graders.analysis import notes
from codetrial.graders.analysis.names import Module, argument, dotted, literal
from codetrial.graders.analysis.options import Policy

_IMPORTERS = ("__import__", "importlib.import_module", "importlib.__import__")


def check(module: Module, policy: Policy) -> Iterator[Finding]:
    for line, name in _imported(module) if policy.banned_imports else ():
        for banned in policy.banned_imports:
            if fnmatchcase(name, banned) or fnmatchcase(name, f"{banned}.*"):
                yield notes.violation(
                    line, "banned-import", f"The policy bans importing `{banned}`."
                )
    bans = [ban.removeprefix("builtins.").removesuffix("()") for ban in policy.banned_calls]
    for line, name in _called(module) if bans else ():
        if any(fnmatchcase(name, ban) for ban in bans):
            yield notes.violation(line, "banned-call", f"The policy bans calling `{name}`.")


def _imported(module: Module) -> Iterator[tuple[int, str]]:
    for node in module.imports:
        if isinstance(node, ast.Import):
            yield from ((node.lineno, alias.name) for alias in node.names)
        elif not node.level:
            yield from ((node.lineno, f"{node.module}.{alias.name}") for alias in node.names)
    for name, call in module.calls:
        if name in _IMPORTERS and isinstance(target := literal(argument(call, 0, "name")), str):
            yield call.lineno, target


def _called(module: Module) -> Iterator[tuple[int, str]]:
    defined = {node.name for node in module.tree.body if isinstance(node, ast.FunctionDef)}
    renamed = {
        dotted(node.targets[0]): module.resolve(node.value)
        for node in module.all(ast.Assign)
        if dotted(node.targets[0]) and dotted(node.value)
    }
    for name, call in module.calls:
        if not name and isinstance(call.func, ast.Attribute):
            yield call.lineno, f"….{call.func.attr}"
        elif name and name not in defined:
            yield call.lineno, renamed.get(name, name)
            if "." not in name:
                yield from ((call.lineno, f"{package}.{name}") for package in module.starred)
