"""The changeable values that have crossed, in the same order on both sides of the link.

A message names one by its position, and carries the new content of those that have changed.
"""

from __future__ import annotations

import operator
from typing import Any

from . import errors
from .values import BUILT_WHOLE, Kind

ERROR = Kind("error", errors.parts, list)
_PARTS_ARE_COPIES = BUILT_WHOLE | {"builtins.bytearray"}
_ITEMS_A_CONTAINER_COSTS = 20
_MOST_LASTING = 1000
"""In items. They add to the cost of every later message."""


class Memo:
    def __init__(self) -> None:
        self.values: list[Any] = []
        self.kinds: list[Kind] = []
        self.index: dict[int, int] = {}
        self.touched: list[int] = []
        """Those whose content the latest message carried."""
        self.cost = 0
        """Of looking for changes, in items."""
        self._contents: dict[int, list[Any]] = {}
        self._lasting: tuple[int, ...] = ()

    def add(self, value: Any, kind: Kind) -> None:
        self.index[id(value)] = len(self.values)
        self.touched.append(len(self.values))
        self.values.append(value)
        self.kinds.append(kind)

    def forget_from(self, count: int) -> None:
        """Undoes a message that could not be written to its end."""
        for value in self.values[count:]:
            self.index.pop(id(value), None)
        del self.values[count:], self.kinds[count:]
        self.touched = []

    def mark_lasting(self, count: int, cost: int) -> None:
        """The values that were added since the memo had this count and cost."""
        if self.cost - cost <= _MOST_LASTING:
            self._lasting += tuple(range(count, min(len(self.values), _MOST_LASTING)))

    def worth_keeping(self) -> list[int]:
        """The lasting values and those that they have come to hold, as far as they fit."""
        kept: dict[int, None] = {}
        waiting, room = list(self._lasting), _MOST_LASTING
        for index in waiting:
            parts = self._contents.get(index)
            if index in kept or parts is None or _cost(parts, self.kinds[index]) > room:
                continue
            kept[index] = None
            room -= _cost(parts, self.kinds[index])
            waiting += [self.index[id(part)] for part in parts if id(part) in self.index]
        return list(kept)

    def only(self, indices: list[int]) -> Memo:
        """A new memo, in which these last. Changes that were not yet sent are still found."""
        memo = Memo()
        for place, index in enumerate(indices):
            memo.add(self.values[index], self.kinds[index])
            memo._contents[place] = self._contents[index]
            memo.cost += _cost(self._contents[index], self.kinds[index])
        memo._lasting, memo.touched = tuple(memo.touched), []
        return memo

    def settle(self) -> None:
        """After a message, both sides hold the same content. Later changes are measured from it."""
        touched, self.touched = self.touched, []
        for index in dict.fromkeys(touched):
            value, kind = self.values[index], self.kinds[index]
            if kind is ERROR:
                # It is sent whole each time.
                self.index.pop(id(value), None)
                continue
            before = self._contents.get(index)
            self._contents[index] = list(kind.parts(value))
            self.cost += _cost(self._contents[index], kind) - (
                0 if before is None else _cost(before, kind)
            )

    def changed(self) -> list[int]:
        return [index for index, before in self._contents.items() if self._differs(index, before)]

    def _differs(self, index: int, before: list[Any]) -> bool:
        kind = self.kinds[index]
        now = list(kind.parts(self.values[index]))
        if kind.name in _PARTS_ARE_COPIES and now[0] != "O":
            return now != before
        return len(now) != len(before) or not all(map(operator.is_, now, before))


def _cost(parts: list[Any], kind: Kind) -> int:
    copied = parts[-1] if kind.name in _PARTS_ARE_COPIES else ()
    return (
        _ITEMS_A_CONTAINER_COSTS
        + len(parts)
        + (len(copied) // 8 if hasattr(copied, "__len__") else 0)
    )
