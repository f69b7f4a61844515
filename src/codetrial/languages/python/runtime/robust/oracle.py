"""Decides whether an input is valid, and what the right result for it is."""

from __future__ import annotations

import contextlib
import inspect
import sys
import textwrap
import types
import typing
from collections.abc import Callable
from typing import Any

from ..link import codec
from .calls import Caller
from .edits import with_part
from .matching import Case, nearly, result_of
from .shapes import DOUBTFUL, NUMBERS, SURE, UNLIKE, Shape

FILE = "<reference>"
RESULTS = ("value", "changed", "opaque")
_LINES, _SECONDS = 20_000, 0.2
_CONCRETE = (bool, int, float, str, bytes, list, tuple, set, frozenset, dict)


def load_reference(source: str) -> dict[str, Any]:
    module = sys.modules["reference"] = types.ModuleType("reference")
    exec(compile(source, FILE, "exec", dont_inherit=True), vars(module))
    return vars(module)


def _family(kind: str, text: str) -> str:
    result = result_of(kind, text)
    if type(result) is float and result - result != 0:
        return "not finite"
    return "number" if type(result) in NUMBERS else f"{kind} {type(result).__name__}"


class Oracle:
    def __init__(self, task: dict[str, Any], target: dict[str, Any]) -> None:
        """`target` is a function, its keywords, and the inputs that the task's checks give it."""
        namespace = load_reference(task["reference"])
        function, keywords = namespace[target["function"]], target["keywords"]
        self._hints = task["hints"]
        self._reference = Caller(function, FILE, keywords, target["observe"])
        self._function, self._keywords = function, keywords
        self._contract = None
        if target["contract"]:
            contract = contract_function(target["contract"], function, namespace)
            self._contract = Caller(contract, FILE, keywords, "")
        self.learn([Case(*seed) for seed in target["seeds"]])

    def learn(self, seeds: list[Case]) -> None:
        self.shape = Shape([codec.read_data(seed.arguments) for seed in seeds])
        self._families = {_family(seed.kind, seed.result) for seed in seeds}
        self._seeds = seeds
        self._order_free: dict[int, bool] = {}

    def forget(self) -> None:
        for caller in filter(None, (self._reference, self._contract)):
            caller.forget()

    def run(self, arguments: str) -> Case | None:
        """None unless the reference returns quickly, touches no file, and says the same twice."""
        outcome = self._reference.call(arguments, _LINES, _SECONDS)
        if outcome[0] in RESULTS and outcome == self._reference.call(arguments, 0, _SECONDS):
            return Case(arguments, *outcome, sure=True)
        return None

    def allows(self, arguments: str) -> bool | None:
        """What the contract says, if there is one and it says so quickly."""
        kind = self._contract.call(arguments, _LINES, _SECONDS)[0] if self._contract else "slow"
        return True if kind in RESULTS else False if kind in ("rejected", "raised") else None

    def valid(self, arguments: tuple[Any, ...]) -> Case | None:
        if not self.shape.has_types_of(arguments):
            return None
        distance = self.shape.distance(arguments, self._hints)
        if distance == UNLIKE and not self._contract:
            return None
        text = codec.write_data(arguments)
        if self._contract:
            # A contract need not repeat the annotations, such as a tuple's length.
            if not self.allows(text) or (
                distance == UNLIKE and self._breaks_annotations(arguments)
            ):
                return None
            distance = SURE
        # Whether "é" is a letter is seldom stated, and the reference may be the one that errs.
        distance = DOUBTFUL if self.shape.is_foreign(arguments) else distance
        case = self.run(text)
        # A result of a new kind, such as None, is most often a reference out of its depth.
        if case is None or _family(case.kind, case.result) not in self._families:
            return None
        return case._replace(sure=distance == SURE and not self._breaks_a_tie(arguments, case))

    def _breaks_a_tie(self, arguments: tuple[Any, ...], case: Case) -> bool:
        """Whether an order that never mattered in the task's own inputs decides this result."""
        for place, value in enumerate(arguments):
            if type(value) in (list, tuple, str):
                if place not in self._order_free:
                    moved = (self._order_matters(seed, place) for seed in self._seeds)
                    self._order_free[place] = not any(moved)
                if self._order_free[place] and self._order_matters(case, place):
                    return True
        return False

    def _order_matters(self, case: Case, place: int) -> bool:
        arguments = codec.read_data(case.arguments)
        if case.kind != "value" or type(arguments[place]) not in (list, tuple, str):
            return False
        items, expected = arguments[place], result_of(case.kind, case.result)
        for turned in (items[::-1], items[1:] + items[:1]):
            text = codec.write_data(with_part(arguments, place, turned))
            if not nearly(result_of(*self._reference.call(text, _LINES, _SECONDS)), expected, 1e-9):
                return True
        return False

    def is_invalid(self, arguments: tuple[Any, ...]) -> bool:
        text = codec.write_data(arguments)
        if self.allows(text) is False:
            return True
        familiar = self.shape.has_types_of(arguments)
        if not familiar and self._breaks_annotations(arguments):
            return True
        kind = self._reference.call(text, _LINES, _SECONDS)[0]
        return kind == "rejected" or (kind == "raised" and not familiar and not self._contract)

    def _breaks_annotations(self, arguments: tuple[Any, ...]) -> bool:
        try:
            hints = typing.get_type_hints(self._function)
            names = list(inspect.signature(self._function).parameters)
        except Exception:
            return False
        names = names[: len(arguments) - len(self._keywords)] + self._keywords
        for name, (_, value, shape) in zip(names, self.shape.parts(arguments)):
            # An annotation that the task's own inputs break is no evidence.
            trusted = shape and all(_conforms(seen, hints.get(name)) for seen in shape.values)
            if trusted and not _conforms(value, hints.get(name)):
                return True
        return False


def _conforms(value: Any, annotation: Any) -> bool:
    """True too where the annotation is absent, or more than this understands."""
    origin, inner = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if origin is typing.Union or origin is getattr(types, "UnionType", typing.Union):
        return any(_conforms(value, each) for each in inner)
    if origin is type(None):
        return value is None
    if origin not in _CONCRETE:
        return True
    if not issubclass(type(value), NUMBERS if origin is float else origin):
        return False
    if origin is dict and len(inner) == 2:
        return all(_conforms(k, inner[0]) and _conforms(v, inner[1]) for k, v in value.items())
    if origin is tuple and inner and inner[-1] is not ...:
        return len(value) == len(inner) and all(map(_conforms, value, inner))
    return not inner or all(_conforms(item, inner[0]) for item in value)


def contract_function(source: str, function: Any, namespace: dict[str, Any]) -> Callable[..., Any]:
    signature = inspect.signature(function)
    body = textwrap.indent(textwrap.dedent(source), "    ")
    scope = dict(namespace)
    exec(compile(f"def contract({', '.join(signature.parameters)}):\n{body}", FILE, "exec"), scope)

    def check(*arguments: Any, **keywords: Any) -> bool:
        bound = signature.bind(*arguments, **keywords)
        bound.apply_defaults()
        scope["contract"](*bound.arguments.values())
        return True

    return check


@contextlib.contextmanager
def consulting(task: dict[str, Any], target: dict[str, Any]) -> typing.Iterator[Oracle]:
    oracle = Oracle(task, target)
    try:
        yield oracle
    finally:
        oracle.forget()
