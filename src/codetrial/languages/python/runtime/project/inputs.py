"""Finds a function in a project, and draws calls to it from its annotations."""

from __future__ import annotations

import argparse
import ast
import contextlib
import dis
import enum
import functools
import importlib
import importlib.util
import inspect
import os
import sys
import types
import typing
from collections.abc import Callable, Iterator
from typing import Any

from hypothesis import strategies

from ..link.calls import show_call

_Draw = Callable[[Any], Any]
_ORDINARY_SIZES = (32, 1000)


class Unsuitable(Exception):
    """Why a function cannot be called."""


def import_file(path: str, name: str) -> types.ModuleType:
    if not os.path.exists(os.path.join(os.path.dirname(path), "__init__.py")):
        sys.path.append(os.path.dirname(path))
    taken = getattr(sys.modules.get(name), "__file__", None) != path and name in sys.modules
    if not taken and path.endswith(".py") and all(map(str.isidentifier, name.split("."))):
        return importlib.import_module(name)
    # A script may have any name, such as that of a standard module that is already loaded.
    loader = importlib.machinery.SourceFileLoader("_script", path)
    spec = importlib.util.spec_from_loader("_script", loader)
    assert spec
    module = sys.modules["_script"] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


class Target:
    """A function, or a method of an object that is made afresh for each call."""

    def __init__(self, module: types.ModuleType, name: str) -> None:
        self._name = name
        owner, _, self._attribute = name.rpartition(".")
        self._owner: Any = module
        if owner:
            self._owner = getattr(module, owner)
        self.function = getattr(self._owner, self._attribute)
        kind = inspect.getattr_static(self._owner, self._attribute)
        self._needs_object = bool(owner) and not isinstance(kind, (staticmethod, classmethod))
        self._parameters = _parameters(self.function, module, skip=self._needs_object)
        if self._needs_object and not issubclass(self._owner, enum.Enum):
            if inspect.isabstract(self._owner):
                raise Unsuitable("its class is abstract")
            self._recipe = _constructor_parameters(self._owner, module)

    def draw(self, draw: _Draw) -> tuple[str, Callable[[], Any]]:
        """The call in words, and the call. The words come first: a call may change its input."""
        function, name = self.function, self._name
        if self._needs_object and issubclass(self._owner, enum.Enum):
            member = draw(strategies.sampled_from(self._owner))
            name = f"{self._owner.__name__}.{member.name}.{self._attribute}"
            function = getattr(member, self._attribute)
        elif self._needs_object:
            arguments, keywords = _draw_arguments(self._recipe, draw)
            name = f"{show_call(self._owner.__name__, arguments, keywords)}.{self._attribute}"
            function = getattr(self._owner(*arguments, **keywords), self._attribute)
        arguments, keywords = _draw_arguments(self._parameters, draw)
        call = functools.partial(function, *arguments, **keywords)
        return show_call(name, arguments, keywords), call


def rounds(function: Any) -> Iterator[tuple[bool, dict[type, Any]]]:
    """Whether each round's numbers are ordinary, and what it draws for the plain types."""
    integers, floats, text = strategies.integers, strategies.floats, strategies.text()
    for size in _ORDINARY_SIZES:
        yield True, {int: integers(-size, size), float: floats(-size, size), str: text}
    # Chance alone seldom meets the values that a function singles out.
    code = getattr(inspect.unwrap(function), "__code__", None)
    steps = dis.get_instructions(code) if code else ()
    named = [step.argval for step in steps if step.opname in ("LOAD_CONST", "LOAD_SMALL_INT")]
    named += [item for each in named if isinstance(each, (tuple, frozenset)) for item in each]
    numbers = {0, *(each for each in named if type(each) in (int, float) and abs(each) < 1e300)}
    near = sorted({each + step for each in numbers for step in (-1, 0, 1)}, key=abs)
    words = sorted({"", *(each for each in named if isinstance(each, str))})
    chosen: dict[type, list[Any]] = {int: [*map(int, near)], float: [*map(float, near)], str: words}
    yield False, {kind: strategies.sampled_from(values) for kind, values in chosen.items()}
    yield False, {int: integers(), float: floats(), str: text}


def _constructor_parameters(cls: type, module: types.ModuleType) -> list[inspect.Parameter]:
    if hasattr(cls, "__signature__"):
        return _parameters(cls, module, skip=False)  # As pydantic's models have.
    makers = [getattr(cls, name) for name in ("__init__", "__new__")]
    written = [maker for maker in makers if inspect.isfunction(maker)]
    return _parameters(written[0], module, skip=True) if written else []


@functools.cache
def _imported_for_types(module: types.ModuleType) -> dict[str, Any]:
    """What `if TYPE_CHECKING:` would bring in, as far as it works."""
    names = dict(vars(module))
    with contextlib.suppress(OSError, TypeError, SyntaxError):
        for node in ast.parse(inspect.getsource(module)).body:
            if isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING"):
                for statement in node.body:
                    with contextlib.suppress(Exception):
                        exec(ast.unparse(statement), names)
    return names


def _parameters(function: Any, module: types.ModuleType, *, skip: bool) -> list[inspect.Parameter]:
    """Those to draw, with their annotations resolved. The rest keep their defaults."""
    chosen = []
    names = _imported_for_types(module) | getattr(inspect.unwrap(function), "__globals__", {})
    names.pop("__builtins__", None)  # A named tuple's constructor is made with none.
    for parameter in list(inspect.signature(function).parameters.values())[skip:]:
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        try:
            chosen.append(parameter.replace(annotation=_type_of(parameter, names)))
        except Unsuitable:
            if parameter.default is parameter.empty or parameter.kind == parameter.POSITIONAL_ONLY:
                raise
    return chosen


def _type_of(parameter: inspect.Parameter, names: dict[str, Any]) -> Any:
    if parameter.annotation is parameter.empty:
        raise Unsuitable(f"`{parameter.name}` has no annotation")
    try:
        holder = types.SimpleNamespace(__annotations__={"it": parameter.annotation})
        kind = typing.get_type_hints(holder, names, include_extras=True)["it"]
        strategies.from_type(kind).validate()
    except Exception:
        raise Unsuitable(f"values cannot be made for the type of `{parameter.name}`") from None
    if kind in (argparse.Namespace, types.SimpleNamespace, types.ModuleType):
        raise Unsuitable(f"the type of `{parameter.name}` does not say what it must hold")
    return kind


def _draw_arguments(
    parameters: list[inspect.Parameter], draw: _Draw
) -> tuple[list[Any], dict[str, Any]]:
    arguments, keywords = [], {}
    for parameter in parameters:
        value = draw(strategies.from_type(parameter.annotation))
        if parameter.kind == parameter.POSITIONAL_ONLY:
            arguments.append(value)
        else:
            keywords[parameter.name] = value
    return arguments, keywords
