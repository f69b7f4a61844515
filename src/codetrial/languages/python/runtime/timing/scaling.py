"""Makes inputs of any size that look like a task's own."""

from __future__ import annotations

import functools
import itertools
import math
import random
import sys
from collections.abc import Callable, Sequence
from typing import Any

Arguments = tuple[Any, ...]
Scale = Callable[[Arguments, int], Arguments]
_COLLECTIONS = (list, tuple, set, frozenset, dict, str, bytes)
_AS_LETTERS = str.maketrans("0123456789", "abcdefghij")
_SMALL = (8, 12, 16, 20, 24, 28, 32, 48)
_LENGTHS = (*_SMALL, *(1 << power for power in range(6, 16)))
_NUMBERS = (*_LENGTHS, *(1 << power for power in range(16, 23)))


def scalings(seeds: list[Arguments]) -> dict[str, tuple[Scale, Sequence[int]]]:
    """By what grows, in words. Repeats and distinct items bring out different costs."""
    if any(_is_array(value) for seed in seeds for value in seed):
        plain = scalings(list(map(_with_lists, seeds)))
        return {
            words: (functools.partial(_with_arrays, scale), sizes)
            for words, (scale, sizes) in plain.items()
        }
    columns = list(zip(*seeds))
    lengths = {
        place: [len(value) for value in column]
        for place, column in enumerate(columns)
        if all(type(value) in _COLLECTIONS for value in column)
    }
    if lengths:
        return {
            f"n {kind} items": (_Stretch(columns, lengths, kind == "distinct"), _LENGTHS)
            for kind in ("distinct", "repeated")
        }
    whole = [p for p, column in enumerate(columns) if all(type(v) is int for v in column)]
    if not whole:
        return {}
    place = max(whole, key=lambda p: sum(columns[p]))

    def scale(seed: Arguments, size: int) -> Arguments:
        return (*seed[:place], size, *seed[place + 1 :])

    # A search for divisors has an early way out of the one, and none of the other.
    primes = [_prime_from(size) for size in _NUMBERS if size not in _SMALL[1::2]]
    return {"an even number n": (scale, _NUMBERS), "a prime number n": (scale, primes)}


def _is_array(value: Any) -> bool:
    return type(value).__module__ == "numpy" and type(value).__name__ == "ndarray"


def _with_lists(seed: Arguments) -> Arguments:
    return tuple(value.tolist() if _is_array(value) else value for value in seed)


def _with_arrays(scale: Scale, seed: Arguments, size: int) -> Arguments:
    return tuple(
        sys.modules["numpy"].array(new, old.dtype) if _is_array(old) else new
        for old, new in zip(seed, scale(_with_lists(seed), size))
    )


def _prime_from(start: int) -> int:
    odd = itertools.count(start | 1, 2)
    return next(n for n in odd if all(n % d for d in range(3, math.isqrt(n) + 1, 2)))


class _Stretch:
    def __init__(self, columns: list[Any], lengths: dict[int, list[int]], distinct: bool) -> None:
        main = max(lengths, key=lambda p: (type(columns[p][0]) is not str, sum(lengths[p])))
        kind = type(columns[main][0])
        # A second string is most often a separator or a pattern, and stays as it is.
        self._growing = [
            place
            for place in lengths
            if lengths[place] == lengths[main]
            or (type(columns[place][0]) is kind and kind is not str)
        ]
        self._counts = {
            place: offset
            for place, column in enumerate(columns)
            for offset in (0, -1)
            if list(column) == [length + offset for length in lengths[main]]
        }
        self._ascending = {place for place in self._growing if _always_sorted(columns[place])}
        self._distinct = distinct

    def __call__(self, seed: Arguments, size: int) -> Arguments:
        arguments = list(seed)
        for place in self._growing:
            value = _stretched(seed[place], size, self._distinct, random.Random(place))
            arguments[place] = type(value)(sorted(value)) if place in self._ascending else value
        for place, offset in self._counts.items():
            arguments[place] = size + offset
        return tuple(arguments)


def _always_sorted(column: Sequence[Any]) -> bool:
    try:
        return all(type(v) in (list, tuple) and list(v) == sorted(v) for v in column)
    except TypeError:
        return False


def _stretched(value: Any, size: int, distinct: bool, chance: random.Random) -> Any:
    kind = type(value)
    if not value:
        return value
    if kind is str:
        for gap in ("\n", " "):
            if gap in value.strip():
                parts = value.strip().split(gap)
                count = max(size * len(parts) // len(value), 2)
                return gap.join(_stretched(parts, count, distinct, chance))
    if kind in (str, bytes):
        text = value * max(size // len(value), 1)
        drawn = chance.choices(text, k=size) if distinct else text
        return "".join(drawn) if kind is str else bytes(drawn)
    items = list(value.items() if kind is dict else value)
    items = (items * (size // len(items) + 1))[:size]
    if distinct or kind in (set, frozenset, dict):
        numbers = list(range(1, size + 1))
        chance.shuffle(numbers)
        items = list(map(_varied, items, numbers))
    return kind(items)


def _varied(item: Any, number: int) -> Any:
    """Like the item, and unlike what any other number gives."""
    kind = type(item)
    if kind in (int, float):
        return kind(-number if item < 0 else number)
    if kind is str:
        return item + (str(number) if item.isdigit() else str(number).translate(_AS_LETTERS))
    if kind in (list, tuple) and item:
        return kind([_varied(item[0], number), *item[1:]])
    if kind is dict and item:
        key = next(iter(item))
        return item | {key: _varied(item[key], number)}
    return item
