"""Imports of packages that are neither standard, installed nor declared."""

import ast
import sys
from collections.abc import Callable, Iterable, Iterator

from codetrial.core.findings import Finding, Severity
from codetrial.graders.analysis import notes
from codetrial.graders.analysis.names import Module, words
from codetrial.graders.analysis.results import Import

# With those that later versions of Python add, and what only type checkers provide.
STANDARD = sys.stdlib_module_names | words("__main__ _typeshed annotationlib compression")
_CATCHES_IMPORTS = ("ImportError", "ModuleNotFoundError", "Exception")


def listed(module: Module) -> Iterator[Import]:
    for node in sorted(module.imports, key=lambda node: node.lineno):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        else:
            names = [] if node.level or not node.module else [node.module]
        for top in dict.fromkeys(name.partition(".")[0] for name in names):
            if top not in STANDARD:
                optional = any(map(_guards, module.ancestors(node)))
                lazy = module.scope(node) is not module.tree
                yield Import(module=top, line=node.lineno, optional=optional, lazy=lazy)


def _guards(node: ast.AST) -> bool:
    if isinstance(node, ast.Try):
        caught = (ast.unparse(item.type) if item.type else "Exception" for item in node.handlers)
        return any(name in text for text in caught for name in _CATCHES_IMPORTS)
    return isinstance(node, ast.If) and "__name__" not in ast.unparse(node.test)


def check(
    imported: Iterable[Import], is_known: Callable[[str], bool], in_project: bool
) -> Iterator[Finding]:
    for item in imported:
        if not is_known(item.module):
            message = (
                f"`{item.module}` is not standard, installed or declared. "
                "Check that the package is real before you install it."
            )
            # Libraries import inside a function what only some of their users install.
            severity: Severity = "low" if item.optional or (item.lazy and in_project) else "medium"
            yield notes.quality(item.line, "unknown-import", severity, "imports", message)
