"""Stand-ins for the other side's objects and classes.

An operation is forwarded unless that would let the candidate see an expected value and agree
with it: a handle equals no value, and computes with one only if the tests named its class.
"""

from __future__ import annotations

import contextlib
import os
import sys
import types
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .values import kind_of

if TYPE_CHECKING:
    from .objects import ObjectTable

_ARITHMETIC = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor"
_ORDER = frozenset({"__lt__", "__le__", "__gt__", "__ge__"})
_BINARY = _ORDER | {f"__{side}{name}__" for name in _ARITHMETIC.split() for side in ("", "r", "i")}
_CONTAINER = "len iter reversed contains getitem setitem delitem call enter exit iadd ior"
_OTHER = (
    "next bool hash eq repr str format bytes int float complex index round trunc floor ceil abs "
    "neg pos invert fspath await aiter anext aenter aexit"
)
CONTAINER_METHODS = frozenset(f"__{name}__" for name in _CONTAINER.split())
SPECIAL_METHODS = _BINARY | CONTAINER_METHODS | {f"__{name}__" for name in _OTHER.split()}
ABOUT_ITSELF = frozenset({"__name__", "__qualname__", "__doc__", "__module__", "__signature__"})
_FORWARDED = ABOUT_ITSELF | {"__wrapped__", "__all__", "__file__", "__annotations__", "__dict__"}
_AS_TEXT = frozenset({"__repr__", "__str__", "__format__"})
_READS = frozenset({"__len__", "__iter__", "__reversed__", "__contains__", "__getitem__"})


def _table(handle: Any) -> ObjectTable:
    cls = handle if issubclass(type(handle), type) else type(handle)
    table: ObjectTable = type.__getattribute__(cls, "__table__")
    return table


def _ask(operation: str, handle: Any, *arguments: Any) -> Any:
    return _table(handle).link.request(operation, handle, *arguments)


def _is_dunder(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


class Mirror(type):
    """The type of a class that stands for one of theirs."""

    def __new__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any]) -> Mirror:
        if "__table__" not in namespace:
            raise TypeError(
                "a class from the other process cannot be subclassed; a task that needs this "
                'must set integrity = "shared"'
            )
        return super().__new__(cls, name, bases, namespace)

    def __call__(cls, *arguments: Any, **keywords: Any) -> Any:
        return _table(cls).link.call(cls, arguments, keywords)

    def __getattr__(cls, name: str) -> Any:
        if _is_dunder(name) and name not in ("__members__", "__signature__", "__slots__"):
            raise AttributeError(name)
        return _attribute(cls, name)

    def __setattr__(cls, name: str, value: Any) -> None:
        _ask("set", cls, name, value)

    def __delattr__(cls, name: str) -> None:
        _ask("delete", cls, name)

    def __dir__(cls) -> Any:
        return _ask("dir", cls)

    def __reversed__(cls) -> Any:
        return _ask("special", cls, "__reversed__")

    def __iter__(cls) -> Any:
        return _ask("special", cls, "__iter__")

    def __len__(cls) -> Any:
        return _ask("special", cls, "__len__")

    def __getitem__(cls, key: Any) -> Any:
        try:
            return _ask("special", cls, "__getitem__", key)
        except TypeError:
            return cls  # A generic class, given its parameters.

    def __bool__(cls) -> bool:
        return True


def mark_named(value: Any) -> None:
    """Notes that the tests asked for this class, and so expect its instances and not values."""
    if type(value) is Mirror:
        type.__setattr__(value, "__named__", True)


def _attribute(handle: Any, name: str) -> Any:
    value = _ask("get", handle, name)
    if name != "__signature__":
        return value
    from inspect import Parameter, Signature

    return Signature(
        [Parameter(n, kind, default=(*default, Parameter.empty)[0]) for n, kind, default in value]
    )


def _get(handle: Any, name: str) -> Any:
    if _is_dunder(name) and name not in _FORWARDED:
        return object.__getattribute__(handle, name)
    value = _attribute(handle, name)
    if name == "__all__" and _table(handle).guarded:
        importer = sys._getframe(1).f_globals
        return type(value)(each for each in value if not _is_known(handle, each, importer))
    # `import *` asks for every name, so asking is not enough.
    if type(handle).__name__ == "module" and name in _table(handle).test_source:
        mark_named(value)
    return value


def _is_known(module: Any, name: str, importer: dict[str, Any]) -> bool:
    """Whether the tests imported the same thing. `import *` must not turn it into a handle."""

    def origin(value: Any) -> tuple[Any, Any]:
        is_module = type(value).__name__ == "module"
        return getattr(value, "__name__", None), is_module or getattr(value, "__module__", None)

    ours = importer.get(name)
    if ours is None or _table(module).is_theirs(ours) or origin(ours)[0] is None:
        return False
    return origin(ours) == origin(_attribute(module, name))


def _get_missing(handle: Any, name: str) -> Any:
    if _is_dunder(name):
        raise AttributeError(name)
    return _ask("get", handle, name)


def _set(handle: Any, name: str, value: Any) -> None:
    _ask("set", handle, name, value)


def _delete(handle: Any, name: str) -> None:
    _ask("delete", handle, name)


def _is_handle(value: Any) -> bool:
    return type(type(value)) is Mirror and kind_of(type(value))[0] is None


def _equal(handle: Any, other: Any) -> Any:
    # The tests' own objects, such as `pytest.approx`, are trusted to say what they equal.
    if _table(handle).guarded and not _is_handle(other):
        return NotImplemented
    result = _ask("special", handle, "__eq__", other)
    return result if result is NotImplemented else bool(result)


def _contains(handle: Any, item: Any) -> bool:
    if not _ask("special", handle, "__contains__", item):
        return False
    if type(handle).__named__ or not _table(handle).guarded:
        return True
    # What claims to hold a string that nobody has seen would claim to hold anything.
    with contextlib.suppress(Exception):
        return not _ask("special", handle, "__contains__", os.urandom(8).hex())
    return True


def _operator(name: str) -> Callable[..., Any]:
    measures_distance = name in _ORDER or name.endswith("sub__")

    def method(handle: Any, other: Any, *rest: Any) -> Any:
        with_value = _table(handle).guarded and not _is_handle(other)
        doubted = with_value and not type(handle).__named__
        if measures_distance and (doubted or (with_value and isinstance(other, float))):
            return NotImplemented
        result = _ask("special", handle, name, other, *rest)
        return NotImplemented if doubted and not _is_handle(result) else result

    return method


def _forward(name: str) -> Callable[..., Any]:
    return lambda handle, *arguments: _ask("special", handle, name, *arguments)


def _call(handle: Any, /, *arguments: Any, **keywords: Any) -> Any:
    return _table(handle).link.call(handle, arguments, keywords)


def _await(handle: Any) -> Any:
    from .awaiting import wait_for

    return wait_for(_table(handle).link, handle).__await__()


def _exit(name: str) -> Callable[..., Any]:
    # A traceback holds frames, which never cross.
    return lambda handle, cls, error, _: _ask("special", handle, name, cls, error, None)


_SPECIAL_CASES: dict[str, Callable[..., Any]] = {
    "__eq__": _equal,
    "__contains__": _contains,
    "__call__": _call,
    "__await__": _await,
    "__exit__": _exit("__exit__"),
    "__aexit__": _exit("__aexit__"),
}
# Left to itself, `copy` would make an instance here that stands for nothing there.
_COPYING: dict[str, Callable[..., Any]] = {
    "__copy__": lambda handle: _ask("copy", handle, False),
    "__deepcopy__": lambda handle, _: _ask("copy", handle, True),
}


def _method(name: str) -> Callable[..., Any]:
    return _SPECIAL_CASES.get(name) or (_operator(name) if name in _BINARY else _forward(name))


def object_methods(names: list[str], is_function: bool) -> dict[str, Any]:
    methods: dict[str, Any] = {name: _method(name) for name in SPECIAL_METHODS.intersection(names)}
    methods.update(_COPYING, __getattribute__=_get, __setattr__=_set, __delattr__=_delete)
    methods["__dir__"] = lambda handle: _ask("dir", handle)
    if "__eq__" in methods:
        methods.setdefault("__hash__", None)
    if is_function:
        methods["__get__"] = lambda f, obj, _=None: f if obj is None else types.MethodType(f, obj)
    return methods


def error_methods(names: list[str]) -> dict[str, Any]:
    def message(error: BaseException) -> str:
        return _table(error).messages.get(id(error), "")

    methods: dict[str, Any] = {"__getattr__": _get_missing, "__str__": message}
    if "__eq__" in names:
        methods.update(__eq__=_equal, __hash__=BaseException.__hash__)
    return methods


def value_methods(base: type, own: list[str]) -> dict[str, Any]:
    """For a subclass of an immutable type, which is its base's data.

    What it overrides counts only if the tests named it, or could not agree with a value anyway.
    """

    def get(handle: Any, name: str) -> Any:
        if name in own and not _is_dunder(name) and (type(handle).__named__ or base is tuple):
            return _ask("get", handle, name)
        return object.__getattribute__(handle, name)

    def special(name: str) -> Callable[..., Any]:
        def method(handle: Any, *arguments: Any) -> Any:
            by_float = any(type(each) is float for each in arguments)
            if name in _AS_TEXT or (type(handle).__named__ and not by_float):
                return _ask("special", handle, name, *arguments)
            inherited = getattr(base, name, None)
            return inherited(handle, *arguments) if inherited else NotImplemented

        return method

    overridden = SPECIAL_METHODS.intersection(own) - {"__eq__", "__hash__"}
    methods: dict[str, Any] = {name: special(name) for name in overridden}
    methods.update(_COPYING)
    if "__call__" in own:
        methods["__call__"] = _call
    return {**methods, "__getattribute__": get, "__getattr__": _get_missing, "__setattr__": _set}


def container_methods(base: type, names: list[str]) -> dict[str, Any]:
    """For a subclass of a container: their methods change it, and its base's data is compared."""

    def refresh(handle: Any) -> None:
        kind = kind_of(base)[0]
        assert kind and kind.fill
        kind.fill(handle, _ask("parts", handle))

    def then_refresh(
        function: Callable[..., Any], handle: Any, /, *args: Any, **kwargs: Any
    ) -> Any:
        try:
            return function(*args, **kwargs)
        finally:
            refresh(handle)

    def get(handle: Any, name: str) -> Any:
        if name in ("data", "__dict__"):
            return object.__getattribute__(handle, name)
        value = _get(handle, name)
        if type(value).__name__ not in ("method", "builtin_function_or_method") or _is_dunder(name):
            return value
        return lambda *args, **kwargs: then_refresh(value, handle, *args, **kwargs)

    def special(name: str) -> Callable[..., Any]:
        method = _SPECIAL_CASES.get(name) or _forward(name)
        if name in _READS:
            return method
        return lambda handle, *args, **kwargs: then_refresh(method, handle, handle, *args, **kwargs)

    def equal(handle: Any, other: Any) -> Any:
        refresh(handle)
        return base.__eq__(handle, other)  # type: ignore[call-arg]

    methods: dict[str, Any] = {
        name: special(name) for name in (CONTAINER_METHODS | _AS_TEXT).intersection(names)
    }
    return {**methods, **_COPYING, "__getattribute__": get, "__setattr__": _set, "__eq__": equal}
