"""What the other side may do with an object that it was lent."""

from __future__ import annotations

import types
from collections.abc import Callable
from typing import Any

from .handles import ABOUT_ITSELF, SPECIAL_METHODS
from .values import kind_of

_OF_NAMED_TUPLES = frozenset({"_asdict", "_fields", "_replace"})
"""They are public, though they look private."""


def table(guarded: bool) -> dict[str, Callable[..., Any]]:
    def permitted(name: str, *, reading: bool = False) -> str:
        # From a function's private attributes, every expected value could be reached.
        if guarded and name.startswith("_") and not (reading and name in ABOUT_ITSELF):
            raise AttributeError(f"{name} is private to the tests")
        return name

    def get(target: Any, name: str) -> Any:
        if guarded and name == "__dict__":
            return {
                key: value
                for key, value in vars(target).items()
                if key[0] != "_" and not isinstance(value, types.ModuleType)
            }
        if name in _OF_NAMED_TUPLES and isinstance(target, tuple):
            return getattr(target, name)
        if permitted(name, reading=True) == "__signature__":
            return _signature(target)
        if name == "__all__" and not hasattr(target, name):
            return [public for public in vars(target) if not public.startswith("_")]
        value = getattr(target, name)
        if guarded and isinstance(value, types.ModuleType):
            raise AttributeError(f"{name} is private to the tests")
        return value

    # A patch cannot see into a mirror's `__dict__`, so it undoes itself by deleting the name.
    replaced: dict[tuple[int, str], list[Any]] = {}

    def assign(target: Any, name: str, value: Any) -> None:
        is_own = issubclass(type(target), type) and name in vars(target)
        before = [vars(target)[name]] if is_own else []
        setattr(target, permitted(name), value)
        if before:
            replaced.setdefault((id(target), name), []).extend(before)

    def delete(target: Any, name: str) -> None:
        if earlier := replaced.get((id(target), name)):
            setattr(target, name, earlier.pop())
        else:
            delattr(target, permitted(name))

    return {
        "call": lambda target, arguments, keywords: target(*arguments, **dict(keywords)),
        "sync": lambda: None,
        "get": get,
        "set": assign,
        "delete": delete,
        "dir": dir,
        "special": _special,
        "parts": _parts,
        "copy": _copy,
        "start": _start,
    }


def _special(target: Any, name: str, *arguments: Any) -> Any:
    method = getattr(type(target), name, None) if name in SPECIAL_METHODS else None
    if method is None:
        raise TypeError(f"{type(target).__name__!r} object does not support {name}")
    return method(target, *arguments)


def _parts(container: Any) -> list[Any]:
    kind = kind_of(type(container))[0]
    return list(kind.parts(container)) if kind else []


def _copy(target: Any, deep: bool) -> Any:
    import copy

    return copy.deepcopy(target) if deep else copy.copy(target)


def _start(awaitable: Any) -> Any:
    from .awaiting import Running

    return Running(awaitable)


def _signature(target: Any) -> Any:
    """Annotations stay behind."""
    import inspect

    try:
        parameters = inspect.signature(target).parameters.values()
    except (TypeError, ValueError):
        raise AttributeError("__signature__") from None
    return [
        (each.name, int(each.kind), () if each.default is each.empty else (each.default,))
        for each in parameters
    ]
