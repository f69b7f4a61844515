"""Small deliberate faults in a program, to find out whether tests notice them."""

import ast
import contextlib
import copy
import random
from collections.abc import Iterator

from codetrial.core.records import Record
from codetrial.languages.python.parsing import UNPARSABLE, compiles, parse_module

_SWAPS: dict[type[ast.AST], type[ast.AST]] = {
    ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq, ast.NotEq: ast.Eq, ast.Is: ast.IsNot, ast.IsNot: ast.Is,
    ast.In: ast.NotIn, ast.NotIn: ast.In, ast.And: ast.Or, ast.Or: ast.And,
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Add, ast.Div: ast.Mult,
    ast.FloorDiv: ast.Mult, ast.Mod: ast.FloorDiv, ast.Pow: ast.Mult,
    ast.LShift: ast.RShift, ast.RShift: ast.LShift, ast.BitAnd: ast.BitOr, ast.BitOr: ast.BitAnd,
    ast.BitXor: ast.BitOr,
}  # fmt: skip
_OPPOSITE_CALLS = {"min": "max", "max": "min", "any": "all", "all": "any"}
_LOGGING = {"debug", "info", "warning", "error", "exception", "critical"}
_SHOWN = 60


class Mutant(Record):
    source: str
    line: int
    description: str


def mutants(source: str, limit: int) -> list[Mutant]:
    """Up to `limit`, drawn by a seed that the source gives, in order of line."""
    try:
        nodes = _nodes(parse_module(source))
        changes = [(node, new) for node in nodes for new in _replacements(node)]
    except UNPARSABLE:
        return []
    random.Random(source).shuffle(changes)
    lines = source.encode().splitlines(keepends=True)
    found: dict[str, Mutant] = {}
    for node, new in changes:
        if len(found) >= limit:
            break
        # An expression may be too deep, or a number too long, to be written out again.
        with contextlib.suppress(RecursionError, ValueError):
            mutant = _apply(lines, node, new)
            if compiles(mutant.source):
                found.setdefault(mutant.source, mutant)
    return sorted(found.values(), key=lambda mutant: mutant.line)


def _nodes(node: ast.AST) -> Iterator[ast.expr | ast.stmt]:
    """All but what behaviour does not rest on: annotations, docstrings and messages."""
    if isinstance(node, ast.Expr) and _is_remark(node.value):
        return
    if isinstance(node, ast.If) and "__name__" in ast.unparse(node.test):
        return
    if isinstance(node, ast.expr | ast.stmt):
        yield node
    # Positions inside an f-string are unreliable before Python 3.12.
    if isinstance(node, ast.Raise | ast.Assert | ast.JoinedStr):
        return
    for name, value in ast.iter_fields(node):
        if name not in ("annotation", "returns", "type_params"):
            for child in value if isinstance(value, list) else [value]:
                yield from _nodes(child) if isinstance(child, ast.AST) else ()


def _is_remark(value: ast.expr) -> bool:
    logs = isinstance(value, ast.Call) and getattr(value.func, "attr", "") in _LOGGING
    return logs or isinstance(value, ast.Constant)


def _changed(node: ast.AST, **fields: object) -> ast.AST:
    new = copy.copy(node)
    vars(new).update(fields)
    return new


def _replacements(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Compare(ops=operators):
            for index, operator in enumerate(operators):
                swapped = [*operators[:index], _SWAPS[type(operator)](), *operators[index + 1 :]]
                yield _changed(node, ops=swapped)
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op) if type(op) in _SWAPS:
            yield _changed(node, op=_SWAPS[type(op)]())
        case ast.UnaryOp(op=ast.Not() | ast.USub(), operand=operand):
            yield operand
        case ast.IfExp(body=body, orelse=otherwise):
            yield _changed(node, body=otherwise, orelse=body)
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield ast.Constant(value + 1)
        case ast.Constant(value=str(value)):
            yield ast.Constant(f"{value}?" if len(value) < 2 else value[:-1])
        case ast.Call(func=ast.Name(id=name)) if name in _OPPOSITE_CALLS:
            yield _changed(node, func=ast.Name(_OPPOSITE_CALLS[name]))
        case ast.Call(func=ast.Attribute(value=owner), args=[], keywords=[]):
            yield owner
        case ast.Return(value=None | ast.Constant(value=None)):
            return
        case ast.Return():
            yield ast.Return(ast.Constant(None))
        case ast.Break():
            yield ast.Continue()
        case ast.Raise() | ast.Continue() | ast.Delete() | ast.Expr(value=ast.Call() | ast.Await()):
            yield ast.Pass()


def _apply(lines: list[bytes], node: ast.expr | ast.stmt, new: ast.AST) -> Mutant:
    """Changes the text in place, so that all else keeps its form."""
    last = (node.end_lineno or node.lineno) - 1
    before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
    after = lines[last][node.end_col_offset :] + b"".join(lines[last + 1 :])
    text = ast.unparse(new)
    # Brackets keep the precedence. A constant needs none, and a pattern of `match` takes none.
    bracketed = (
        f"({text})" if isinstance(node, ast.expr) and not isinstance(new, ast.Constant) else text
    )
    return Mutant(
        source=before.decode() + bracketed + after.decode(),
        line=node.lineno,
        description=f"`{_short(ast.unparse(node))}` became `{_short(text)}`",
    )


def _short(text: str) -> str:
    return text if len(text) <= _SHOWN else f"{text[: _SHOWN - 3]}..."
