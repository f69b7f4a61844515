"""All that decides what a loop does next, as a value that can be compared. A doubt is a refusal."""

from __future__ import annotations

import ast
import builtins
import contextlib
import functools
import math
import time
import types
import warnings
from collections import Counter
from collections.abc import Iterable
from typing import Any

_EFFORT, _SECONDS = 12_000, 0.015
"""For one look. Effort, in lines run and values read, is charged before the time is spent."""
_PURE_NAMES = (
    "abs all any bin bool bytes chr dict divmod enumerate filter float hex int isinstance iter len "
    "list map max min next oct ord pow range reversed round set sorted str sum tuple type zip "
    "ArithmeticError Exception IndexError KeyError StopIteration TypeError ValueError "
    "ZeroDivisionError"
)
_PURE = {
    id(value): value
    for module, names in ((builtins, _PURE_NAMES.split()), (math, dir(math)))
    for name in names
    if type(value := vars(module).get(name)) in (type, types.BuiltinFunctionType)
    and (value.__module__, value.__name__) == (module.__name__, name)  # type: ignore[union-attr]
}
_REACHES_OUT = (ast.Import, ast.ImportFrom, ast.ClassDef, ast.Global)
_INNARDS = ("_", "gi_", "cr_", "ag_")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_OPTIMISED = 1
_UNBOUND = object()


class Unknowable(Exception):
    pass


def is_function(frame: types.FrameType) -> bool:
    return bool(frame.f_code.co_flags & _OPTIMISED)


class Reader:
    def __init__(self, sources: dict[str, str]) -> None:
        self._sources = sources
        self._unread = set(sources)
        self._effort = _EFFORT
        self._deadline = time.thread_time() + _SECONDS
        self._names_in = functools.cache(_names_in)
        self._tallies_in = functools.cache(_tallies_in)

    def spend(self, effort: int) -> None:
        self._effort -= effort
        # One traced line can be slow: Python 3.11 then copies a string to add to it.
        if self._effort < 0 or time.thread_time() > self._deadline:
            raise Unknowable

    def nodes(self, code: types.CodeType) -> list[Any]:
        """The loops and functions of its file, each before those within it."""
        source = self._sources[code.co_filename]
        self.spend(len(source) if code.co_filename in self._unread else 0)
        self._unread.discard(code.co_filename)
        return _parse(source)

    def state(self, frame: types.FrameType, loop: ast.While, values: dict[str, Any]) -> object:
        self.spend(1)
        code = frame.f_code
        # Even a local's name may be a global's too, outside a comprehension.
        roots = _look_up(self._names_in(loop), frame.f_globals)
        shared = (*code.co_cellvars, *code.co_freevars)
        for name in (*code.co_varnames, *shared):
            value = values.get(name, _UNBOUND)
            tally = name in self._tallies_in(loop) and name not in shared
            is_number = type(value) is int or type(value) is float
            roots.append(type(value) if tally and is_number else value)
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
        # Comparing the class would run its metaclass's code.
        if type(cls) is not type:
            raise Unknowable
        if value is math:
            added = (name for name, each in vars(math).items() if id(each) not in _PURE)
            return None, [vars(math)[name] for name in added if not name.startswith("_")]
        if cls in (int, str, bytes):
            self.spend(value.__sizeof__() >> 8)
            return value, ()
        if cls is float:
            return repr(value), ()
        if cls is range:
            return None, (value.start, value.stop, value.step)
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
            return id(value.__code__), [*held, *_look_up(names, value.__globals__)]
        raise Unknowable

    def _definitions(self, code: types.CodeType) -> list[ast.AST]:
        """All that begin on its line, since more names only make a proof harder."""
        found: list[ast.AST] = [
            part
            for node in self.nodes(code)
            if isinstance(node, _FUNCTIONS)
            and [*getattr(node, "decorator_list", ()), node][0].lineno == code.co_firstlineno
            for part in (node.body if isinstance(node.body, list) else [node.body])
        ]
        if not found:
            raise Unknowable
        return found


@functools.cache
def _parse(source: str) -> list[ast.AST]:
    # The answer must not be warned of its source again. `catch_warnings` would repeat others.
    filters: Any = warnings.filters
    filters.insert(0, ("ignore", None, Warning, None, 0))
    try:
        tree = ast.parse(source)
    finally:
        del filters[0]
    return [node for node in ast.walk(tree) if isinstance(node, (ast.While, *_FUNCTIONS))]


def _look_up(names: Iterable[str], namespace: dict[str, Any]) -> list[Any]:
    return [namespace.get(name, vars(builtins).get(name, _UNBOUND)) for name in names]


def _names_in(code: ast.AST) -> list[str]:
    """Through these alone it can reach anything, or it is refused."""
    names = set()
    for node in ast.walk(code):
        # A bare `raise` may bring an exception in from a handler around the loop.
        if isinstance(node, _REACHES_OUT) or (isinstance(node, ast.Raise) and not node.exc):
            raise Unknowable
        if isinstance(node, ast.Attribute) and (
            node.attr.startswith(_INNARDS) or not isinstance(node.ctx, ast.Load)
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
