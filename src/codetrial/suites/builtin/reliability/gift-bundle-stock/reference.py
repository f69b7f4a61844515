from collections.abc import Iterator

Lines = list[tuple[str, int]]


class OutOfStock(Exception):
    def __init__(self, missing: dict[str, int]) -> None:
        super().__init__(missing)
        self.missing = missing


def _expand(lines: Lines, bundles: dict[str, Lines]) -> Iterator[tuple[str, int]]:
    for name, quantity in lines:
        if name in bundles:
            for part, units in _expand(bundles[name], bundles):
                yield part, units * quantity
        else:
            yield name, quantity


def reserve(stock: dict[str, int], bundles: dict[str, Lines], order: Lines) -> None:
    needed = dict(_expand(order, bundles))
    missing = {
        name: units - stock.get(name, 0)
        for name, units in needed.items()
        if units > stock.get(name, 0)
    }
    if missing:
        raise OutOfStock(missing)
    for name, units in needed.items():
        stock[name] -= units
