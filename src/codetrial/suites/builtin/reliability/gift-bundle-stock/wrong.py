# Expands inner bundles but forgets to multiply by the quantity ordered.
from collections import Counter
from collections.abc import Iterator

Lines = list[tuple[str, int]]


class OutOfStock(Exception):
    def __init__(self, missing: dict[str, int]) -> None:
        super().__init__(missing)
        self.missing = missing


def _expand(lines: Lines, bundles: dict[str, Lines]) -> Iterator[tuple[str, int]]:
    for name, quantity in lines:
        if name in bundles:
            yield from _expand(bundles[name], bundles)
        else:
            yield name, quantity


def reserve(stock: dict[str, int], bundles: dict[str, Lines], order: Lines) -> None:
    needed: Counter[str] = Counter()
    for name, units in _expand(order, bundles):
        needed[name] += units
    missing = {
        name: units - stock.get(name, 0)
        for name, units in needed.items()
        if units > stock.get(name, 0)
    }
    if missing:
        raise OutOfStock(missing)
    for name, units in needed.items():
        stock[name] -= units
