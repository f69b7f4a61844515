"""Literals and binary operators."""

import ast

from codetrial.graders.analysis.taint import library, sources, strings
from codetrial.graders.analysis.taint.values import CLEAN, Value, container, join_all, mix


def constant_value(constant: object) -> Value:
    if isinstance(constant, bytes):
        constant = constant.decode("latin-1")
    if isinstance(constant, str):
        return Value(text=constant, name="str")
    if isinstance(constant, int) and constant.bit_length() > 64:
        return Value(name="<number>")
    return CLEAN if constant is None else Value(name="<number>", constant=constant)


def operate(operator: ast.operator, left: Value, right: Value) -> Value:
    if isinstance(operator, ast.Add):
        if left.name in ("list", "tuple") or right.name in ("list", "tuple"):
            return extended(left, right)
        if any(side.name == "<number>" and side.constant is not None for side in (left, right)):
            return Value(name="<number>")
        return strings.concatenate([left, right])
    if isinstance(operator, ast.Mod) and left.name != "<number>":
        return strings.percent(left, right)
    if isinstance(operator, ast.Div) and "<number>" not in (left.name, right.name):
        return library.joined_path([left, right], sources.PATH)
    if isinstance(operator, ast.Mult):
        # Repetition keeps the sequence's data and none of the count's.
        sequences = [v for v in (left, right) if v.name in ("str", "list", "tuple")]
        return mix(sequences or [left, right], sequences[0].name if sequences else "")
    if isinstance(operator, ast.Sub) and left.name == "list":
        return left  # What is left of a set.
    return mix([left, right]) if isinstance(operator, ast.BitOr) else Value(name="<number>")


def extended(sequence: Value, more: Value) -> Value:
    """The elements whose places are known keep them."""
    head = [(key, value) for key, value in sequence.items or () if key is not None]
    loose = [value for key, value in sequence.items or () if key is None]
    if sequence.items is None:
        return mix([sequence, more], "list")
    if not loose and more.items is not None and all(key is not None for key, _ in more.items):
        return container("list", enumerate(value for _, value in (*head, *more.items)))
    added = mix([more]) if more.items is None else join_all(value for _, value in more.items)
    return container("list", [*head, (None, join_all([*loose, added]))])
