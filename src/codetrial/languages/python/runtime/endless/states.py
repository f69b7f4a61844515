"""All that decides what a loop does next, as a value that can be compared. A doubt is a refusal."""

from __future__ import annotations

import ast
import builtins
import contextlib
import functools
import math
import types
from collections import Counter
from collections.abc import Iterable
from typing import Any

_PURE_NAMES = (
    "abs all any bin bool bytes chr dict divmod enumerate filter float hex int isinstance iter len "
    "list map max min next oct ord pow range reversed round set sorted str sum tuple type zip "
    "ArithmeticError Exception IndexError KeyError StopIteration TypeError ValueError "
    "ZeroDivisionError"
)
_BUILT_IN = (type, types.BuiltinFunctionType)
_PURE = {
    id(value)
    for value in (*map(vars(builtins).get, _PURE_NAMES.split()), *vars(math).values())
    if type(value) in _BUILT_IN and value.__module__ in ("builtins", "math")
} | {id(math)}
_REACHES_OUT = (ast.Import, ast.ImportFrom, ast.ClassDef, ast.Global)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_OPTIMISED = 1
_UNBOUND = object()


class Unknowable(Exception):
    pass


def is_function(frame: types.FrameType) -> bool:
    return bool(frame.f_code.co_flags & _OPTIMISED)


class Reader:
    def __init__(self, sources: dict[str, str], effort: int) -> None:
        self._sources = sources
        self._effort = effort
        self.tree = functools.cache(lambda file: ast.parse(sources[file]))
        self._names_in = functools.cache(_names_in)
        self._tallies_in = functools.cache(_tallies_in)
        self._definitions = functools.cache(self._find_definitions)

    def spend(self, effort: int) -> None:
        self._effort -= effort
        if self._effort < 0:
            raise Unknowable

    def state(self, frame: types.FrameType, loop: ast.While) -> tuple[object, ...]:
        code, names = frame.f_code, self._names_in(loop)
        if not is_function(frame) and frame.f_locals is not frame.f_globals:
            raise Unknowable
        shared = (*code.co_cellvars, *code.co_freevars)
        own, values = (*code.co_varnames, *shared), frame.f_locals
        outer = (name for name in names if name not in own or name in frame.f_globals)
        roots = _look_up(outer, frame.f_globals)
        # All of them: reading any keeps each alive for longer, which only plain data cannot tell.
        for name in own:
            value = values.get(name, _UNBOUND)
            tally = name in self._tallies_in(loop) and name not in shared
            roots.append(type(value) if tally and type(value) in (int, float) else value)
        return self._flatten(roots)

    def _flatten(self, values: list[Any]) -> tuple[object, ...]:
        """Which values are one object is part of the state."""
        tokens: list[object] = []
        places: dict[int, int] = {}
        for value in values:
            if id(value) in places:
                tokens.append(places[id(value)])
                continue
            places[id(value)] = len(places)
            token, parts = self._take_apart(value)
            tokens.append((type(value), token))
            self.spend(1 + len(parts))
            values += parts
        return tuple(tokens)

    def _take_apart(self, value: Any) -> tuple[object, Any]:
        """Not sets or iterators, which hold more than can be read."""
        cls = type(value)
        if value is None or value is _UNBOUND or cls is bool or id(value) in _PURE:
            return id(value), ()
        if cls in (int, str, bytes):
            self.spend(value.__sizeof__() >> 8)
            return value, ()
        if cls in (float, range):
            return repr(value), ()
        if cls in (list, tuple):
            return len(value), value
        if cls is dict:
            self.spend(len(value))
            return len(value), [*value, *value.values()]
        if cls is types.CellType:
            with contextlib.suppress(ValueError):
                return None, [value.cell_contents]
            return None, [_UNBOUND]
        if cls is types.FunctionType and value.__code__.co_filename in self._sources:
            names = [n for node in self._definitions(value.__code__) for n in self._names_in(node)]
            held = (value.__defaults__, value.__kwdefaults__, value.__closure__, vars(value))
            return value.__code__, [*held, *_look_up(names, value.__globals__)]
        raise Unknowable

    def _find_definitions(self, code: types.CodeType) -> list[ast.AST]:
        """All that begin on its line, since more names only make a proof harder."""
        found: list[ast.AST] = [
            part
            for node in ast.walk(self.tree(code.co_filename))
            if isinstance(node, _FUNCTIONS)
            and [*getattr(node, "decorator_list", ()), node][0].lineno == code.co_firstlineno
            for part in (node.body if isinstance(node.body, list) else [node.body])
        ]
        if not found:
            raise Unknowable
        return found


def _look_up(names: Iterable[str], namespace: dict[str, Any]) -> list[Any]:
    return [namespace.get(name, vars(builtins).get(name, _UNBOUND)) for name in names]


def _names_in(code: ast.AST) -> list[str]:
    """Through these alone it can reach anything, or it is refused."""
    names = set()
    for node in ast.walk(code):
        if isinstance(node, _REACHES_OUT):
            raise Unknowable
        if isinstance(node, ast.Attribute) and (
            node.attr.startswith(("_", "gi_")) or not isinstance(node.ctx, ast.Load)
        ):
            raise Unknowable
        if isinstance(node, ast.Name):
            # In a class, Python gives such a variable another name.
            if node.id.startswith("__"):
                raise Unknowable
            names.add(node.id)
    return sorted(names)


def _tallies_in(loop: ast.While) -> set[str]:
    """Variables that are only added to. Such a number may change, and decides nothing."""
    uses = Counter(node.id for node in ast.walk(loop) if isinstance(node, ast.Name))
    additions = Counter(
        node.target.id
        for node in ast.walk(loop)
        if isinstance(node, ast.AugAssign)
        and isinstance(node.op, (ast.Add, ast.Sub))
        and isinstance(node.target, ast.Name)
    )
    return {name for name in additions if additions[name] == uses[name]}
