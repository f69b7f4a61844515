"""Whether a result is the recorded one. The answer is never shown any part of what is expected."""

from __future__ import annotations

import cmath
import collections
import dataclasses
import enum
import inspect
import itertools
import numbers
import operator
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from ..link.calls import show
from ..link.handles import Mirror
from ..link.values import kind_of
from .inputs import HOME

MOST_ITEMS = 10_000
_RELATIVE_TOLERANCE = 1e-9


class Items(list):  # type: ignore[type-arg]
    """What an iterator gave."""

    def __repr__(self) -> str:
        return f"iter({show(list(self))})"


class Fields(dict):  # type: ignore[type-arg]
    """An object that is not data, by its public attributes."""

    def __init__(self, name: str, fields: dict[str, Any]) -> None:
        super().__init__(fields)
        self.name = name

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(f'{k}={show(v)}' for k, v in self.items())})"


@dataclasses.dataclass(frozen=True)
class Member:
    """Of an enumeration, where it must be hashable: in a set, or as a key."""

    enumeration: str
    name: str

    def __repr__(self) -> str:
        return f"{self.enumeration}.{self.name}"


def _hashable(value: Any) -> Any:
    if isinstance(value, enum.Enum) and not kind_of(type(value))[0]:
        return Member(type(value).__name__, value.name)
    return value


def _hashables_observed(values: Any, expected: Any) -> list[Any]:
    names = {each.enumeration for each in expected if type(each) is Member}
    return [
        Member(name, str(getattr(value, "name", ""))) if name in names else value
        for value, name in ((value, type(value).__name__) for value in values)
    ]


def is_iterator(value: Any) -> bool:
    return any("__next__" in vars(cls) for cls in type(value).__mro__)


def read_out(result: Any, take: int = 0) -> Any:
    """Makes a lazy result do its work, up to a limit on all its items together."""
    allowance = iter(range(MOST_ITEMS))

    def read(value: Any, most: int | None = None) -> Any:
        if is_iterator(value):
            return Items(read(item) for _, item in zip(allowance, itertools.islice(value, most)))
        if type(value) in (list, tuple) and any(map(is_iterator, value)):
            return type(value)(map(read, value))
        return value

    return read(result, take or None)


def expectation(value: Any) -> Any:
    """With its iterators read, and its objects taken apart."""
    if isinstance(value, Iterator):
        return Items(map(expectation, itertools.islice(value, MOST_ITEMS)))
    if isinstance(value, (list, tuple)):
        return _base(value)(map(expectation, value))
    if isinstance(value, dict):
        return _base(value)((_hashable(key), expectation(item)) for key, item in value.items())
    if type(value) in (set, frozenset):
        return type(value)(map(_hashable, value))
    if kind_of(type(value))[0] or value is None or isinstance(value, type):
        return value
    if isinstance(value, numbers.Rational):
        return _exactly(value)
    names = _field_names(value)
    if names is None:
        return value
    return Fields(type(value).__name__, {n: expectation(getattr(value, n)) for n in names})


def _field_names(value: Any) -> list[str] | None:
    if isinstance(value, enum.Enum):
        return ["name"]
    if dataclasses.is_dataclass(value):
        return [field.name for field in dataclasses.fields(value) if field.compare]
    if isinstance(value, BaseException):
        return ["args"]
    names = [name for name in getattr(value, "__dict__", ()) if name[0] != "_"]
    if not names and type(value).__module__ == HOME:
        # A given class may keep its state in slots, or behind properties.
        names = [name for name in inspect.signature(type(value)).parameters if hasattr(value, name)]
    # With no public attribute, any object of a class of that name would match.
    return names or None


def observed(value: Any, expected: Any, take: int = 0) -> Any:
    """The result, read in the same way. `take` is for an endless iterator."""
    if type(expected) is Items and (is_iterator(value) or isinstance(value, (list, tuple, range))):
        # One item more than expected shows that there are too many.
        items = itertools.islice(value, take or len(expected) + 1)
        return Items(_each_observed(items, expected))
    if type(expected) is Fields:
        if type(value).__name__ != expected.name:
            return value
        fields = {n: observed(getattr(value, n, ...), item) for n, item in expected.items()}
        return Fields(expected.name, fields)
    if isinstance(value, (list, tuple)) and isinstance(expected, (list, tuple)):
        return _base(value)(_each_observed(_base(value).__iter__(value), expected))
    if isinstance(value, dict) and isinstance(expected, dict):
        pairs = zip(
            _hashables_observed(_base(value).keys(value), expected), _base(value).values(value)
        )
        return _base(value)((key, observed(item, expected.get(key))) for key, item in pairs)
    if type(value) in (set, frozenset) and isinstance(expected, (set, frozenset)):
        return type(value)(_hashables_observed(value, expected))
    if isinstance(expected, numbers.Number) and _is_foreign_number(value):
        return _exactly(value)
    return value


def _each_observed(items: Any, expected: Any) -> Iterator[Any]:
    """In order, since an inner iterator may be spent once the outer one moves on."""
    return map(observed, items, itertools.chain(expected, itertools.repeat(None)))


def _base(value: Any) -> Any:
    bases = (collections.OrderedDict, dict, list, tuple)
    return next(base for base in bases if isinstance(value, base))


def _is_foreign_number(value: Any) -> bool:
    """Such as gmpy2's, which the link holds as handles."""
    cls = type(value)
    return type(cls) is Mirror and not kind_of(cls)[0] and hasattr(value, "denominator")


def _exactly(number: Any) -> int | Fraction:
    ratio = Fraction(operator.index(number.numerator), operator.index(number.denominator))
    return ratio.numerator if ratio.denominator == 1 else ratio


def same(actual: Any, expected: Any, tolerance: float) -> bool:
    """Python's `==`, but floats need only be close, and NaN is itself."""
    if type(expected) in (Items, Fields) and type(actual) is not type(expected):
        return False
    if _is_array(expected):
        alike = _is_array(actual) and actual.shape == expected.shape
        return alike and same(actual.tolist(), expected.tolist(), tolerance)
    if isinstance(expected, (list, tuple)):
        alike = isinstance(actual, _base(expected)) and len(actual) == len(expected)
        return alike and all(same(a, e, tolerance) for a, e in zip(actual, expected))
    if isinstance(expected, dict) and isinstance(actual, dict):
        ordered = _base(actual) is _base(expected) is collections.OrderedDict
        keys = list if ordered else set
        alike = keys(actual) == keys(expected)
        return alike and all(same(actual[key], item, tolerance) for key, item in expected.items())
    if _is_inexact(expected) and (_is_inexact(actual) or isinstance(actual, int)):
        return _close(actual, expected, tolerance)
    return not _is_array(actual) and bool(expected == actual)


def _is_array(value: Any) -> bool:
    kind = kind_of(type(value))[0]
    return kind is not None and kind.name == "numpy.ndarray"


def _is_inexact(value: Any) -> bool:
    kind = kind_of(type(value))[0]
    scalar = kind is not None and kind.name == "numpy.generic" and value.dtype.kind in "fc"
    return scalar or isinstance(value, (float, complex))


def _close(actual: Any, expected: Any, tolerance: float) -> bool:
    try:
        got, wanted = complex(actual), complex(expected)
    except OverflowError:
        return False
    if cmath.isnan(wanted):
        return cmath.isnan(got)
    return cmath.isclose(got, wanted, rel_tol=_RELATIVE_TOLERANCE, abs_tol=tolerance)
