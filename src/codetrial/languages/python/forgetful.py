"""Whether an answer's calls are independent, so that any process may run any of them."""

import ast

from codetrial.languages.python.parsing import parse

_STATELESS = frozenset({
    "bisect", "cmath", "collections", "functools", "heapq", "itertools", "math", "operator", "re",
    "string", "typing",
})  # fmt: skip
_REACH_OUT = frozenset({
    "delattr", "eval", "exec", "getattr", "globals", "input", "locals", "open", "setattr", "vars",
})  # fmt: skip


def is_forgetful(source: str) -> bool:
    """It loads nothing that could change, and reaches nothing that could. A doubt counts as no."""
    statements = parse(source)
    return statements is not None and all(
        _holds_nothing(statement) and not any(map(_reaches_out, ast.walk(statement)))
        for statement in statements
    )


def _holds_nothing(statement: ast.stmt) -> bool:
    match statement:
        case ast.Import() | ast.ImportFrom() | ast.Expr(ast.Constant()):
            return True
        case ast.Assign(value=ast.Constant()):
            return True
        case ast.FunctionDef(args=arguments, decorator_list=[]):
            defaults = filter(None, (*arguments.defaults, *arguments.kw_defaults))
            return all(isinstance(default, ast.Constant) for default in defaults)
    return False


def _reaches_out(node: ast.AST) -> bool:
    match node:
        case ast.Import(names=modules):
            return not _STATELESS.issuperset(module.name for module in modules)
        case ast.ImportFrom(module=module, names=names):
            return module not in _STATELESS or any(n.name.startswith("_") for n in names)
        case ast.Attribute(attr=name, ctx=context):
            return name.startswith("_") or not isinstance(context, ast.Load)
        case ast.Name(id=name):
            return name in _REACH_OUT or name.startswith("__")
    return isinstance(node, ast.Global)
