"""Describes one of our classes, and makes the local class that stands for one of theirs."""

from __future__ import annotations

import abc
import enum
import io
import os
import re
import sys
import types
from typing import TYPE_CHECKING, Any

from . import handles
from .values import KINDS, kind_of, name_of

if TYPE_CHECKING:
    from .objects import ObjectTable

_STANDARD_LIBRARY = os.path.dirname(os.__file__)
# To a test runner, exceptions from these mean "skip" or "quit".
_STEERS_THE_RUNNER = ("unittest", "bdb")
_KEEP_DATA = (int, float, str, bytes, tuple, frozenset)
_PASS_FOR = {
    "builtins.generator": types.GeneratorType,
    "builtins.async_generator": types.AsyncGeneratorType,
    "_io.StringIO": io.StringIO,
    "_io.BytesIO": io.BytesIO,
    "re.Match": re.Match,
}
_ABSTRACT = ("abc", "collections.abc", "io")
_FACTS = ("__doc__", "__match_args__")
_enum_bases: dict[int, list[str]] = {}


def _loaded_class(module_name: str, name: str) -> type | None:
    """Only from what is loaded already: importing a module that they name would run it."""
    module = sys.modules.get(module_name)
    if type(module) is not types.ModuleType or module_name.startswith(_STEERS_THE_RUNNER):
        return None
    file = vars(module).get("__file__") or _STANDARD_LIBRARY
    standard = file.startswith(_STANDARD_LIBRARY) and module_name != "__main__"
    found = vars(module).get(name) if standard or module_name.startswith("numpy") else None
    return found if issubclass(type(found), type) else None


def common_class(module_name: str, name: str) -> type | None:
    """The class itself, where both sides have it and calling it can only make data."""
    if (module_name, name) == ("builtins", "NoneType"):
        return type(None)
    cls = _loaded_class(module_name, name)
    if cls and (cls in (object, bool) or issubclass(cls, BaseException) or kind_of(cls)[1]):
        return cls
    return None


def describe(cls: type, table: ObjectTable) -> list[Any]:
    methods = [
        name
        for name in handles.SPECIAL_METHODS
        if next((vars(base)[name] for base in cls.__mro__[:-1] if name in vars(base)), None)
    ]
    fields = None
    if hasattr(cls, "__dataclass_fields__"):
        import dataclasses

        fields = [(field.name, field.init) for field in dataclasses.fields(cls)]
    found = {name: getattr(cls, name, None) for name in _FACTS}
    facts = {name: value for name, value in found.items() if type(value) in (str, tuple)}
    ancestors = [[base.__module__, base.__qualname__] for base in cls.__mro__]
    own = [name for base in cls.__mro__[:-1] if not kind_of(base)[1] for name in vars(base)]
    bases = [table.class_reference(base) for base in cls.__bases__]
    return [bases, methods, fields, ancestors, own, facts]


def make(module: str, name: str, description: list[Any], table: ObjectTable) -> type:
    references, methods, fields, ancestors, own, facts = description
    bases = tuple(base for base in map(table.their_class, references) if base is not object)
    namespace = _methods(bases, methods, own)
    namespace.update(__table__=table, __module__=module, __qualname__=name)
    namespace.update({name: facts[name] for name in _FACTS if name in facts})
    if not any(type(base) is handles.Mirror for base in bases):
        namespace["__named__"] = False
    if f"{module}.{name}" in _PASS_FOR:
        namespace["__class__"] = _PASS_FOR[f"{module}.{name}"]
    if fields is not None:
        import dataclasses

        namespace["__dataclass_fields__"] = {}
        for field_name, init in fields:
            field = namespace["__dataclass_fields__"][field_name] = dataclasses.field(init=init)
            field.name, field._field_type = field_name, dataclasses._FIELD  # type: ignore[attr-defined]
    mirror = _create(name.rpartition(".")[2], bases, namespace)
    for ancestor_module, ancestor in ancestors:
        abstract = (
            _loaded_class(ancestor_module, ancestor) if ancestor_module in _ABSTRACT else None
        )
        if isinstance(abstract, abc.ABCMeta) and kind_of(mirror)[0] is None:
            abstract.register(mirror)
    if enums := [ancestor for ancestor_module, ancestor in ancestors if ancestor_module == "enum"]:
        _register_enum(mirror, enums)
    return mirror


def _register_enum(mirror: type, bases: list[str]) -> None:
    """Enums have no `register`, and a mirror cannot inherit from one."""

    def is_subclass(cls: type, other: type) -> bool:
        registered = cls.__module__ == "enum" and cls.__name__ in _enum_bases.get(id(other), ())
        return registered or type.__subclasscheck__(cls, other)

    _enum_bases[id(mirror)] = bases
    meta: Any = enum.EnumMeta
    meta.__subclasscheck__ = is_subclass
    meta.__instancecheck__ = lambda cls, value: (
        type.__instancecheck__(cls, value) or is_subclass(cls, type(value))
    )


def _create(name: str, bases: tuple[type, ...], namespace: dict[str, Any]) -> type:
    usable = [base for base in bases if type(base) in (type, handles.Mirror) and _holds_data(base)]
    # Their data comes first, so that no handle's methods shadow it.
    usable.sort(key=lambda base: not (kind_of(base)[0] or issubclass(base, BaseException)))
    if usable and (kind_of(usable[0])[0] or issubclass(usable[0], BaseException)):
        usable = [b for b in usable if kind_of(b)[0] or issubclass(b, BaseException)]
        namespace.setdefault("__named__", False)
    return handles.Mirror(name, tuple(usable), namespace)


def _holds_data(base: type) -> bool:
    """Whether instances can be made without the base's constructor, or have no data at all."""
    kind = kind_of(base)[0]
    if kind is None or type(base) is handles.Mirror:
        return True
    return base in _KEEP_DATA or (
        kind.fill is not None and kind.name.startswith(("builtins", "coll"))
    )


def _methods(bases: tuple[type, ...], names: list[str], own: list[str]) -> dict[str, Any]:
    if any(issubclass(base, BaseException) for base in bases):
        return handles.error_methods(names)
    for base in bases:
        kind = kind_of(base)[0]
        if kind and kind.fill:
            return handles.container_methods(data_class(base), names)
        if kind:
            return handles.value_methods(data_class(base), own)
    return handles.object_methods(names, "__get__" in own and "__call__" in names)


def data_class(cls: type) -> Any:
    return next(base for base in cls.__mro__ if name_of(base) in KINDS)


def instance(cls: Any, content: Any) -> Any:
    """`content` is the base's data, the members of an exception group, or None."""
    if issubclass(cls, BaseException):
        base = next(base for base in cls.__mro__ if type(base) is not handles.Mirror)
        group = content and any(b.__name__ == "BaseExceptionGroup" for b in cls.__mro__)
        return cls.__new__(cls, *content) if group else base.__new__(cls)
    if type(cls) is not handles.Mirror:
        raise ValueError("a value cannot be a handle")
    return _filled(cls, content)


def _filled(cls: Any, content: Any) -> Any:
    kind = kind_of(cls)[0]
    if kind is None:
        # Where the base's data cannot be kept in a subclass, it crosses alone.
        return object.__new__(cls) if content is None else content
    base = data_class(cls)
    if content.__class__ is not base:
        raise ValueError("data of another type")
    return base.__new__(cls) if kind.fill else base.__new__(cls, content)
