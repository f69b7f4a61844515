# Misses that one NULL in the subquery makes NOT IN unknown for every product.
import math
from collections import defaultdict
from fractions import Fraction

Row = tuple[str, int, int | None, int | None]


def _order(row: Row) -> tuple[float, float, str]:
    sku, _, level, packs = row
    return math.inf if packs is None else -packs, -math.inf if level is None else level, sku


def reorder_report(
    products: list[tuple[str, int | None, int | None]],
    moves: list[tuple[str | None, int | None, str | None]],
    holds: list[tuple[str | None]],
) -> list[Row]:
    held = {sku for (sku,) in holds}
    joined = defaultdict(list)
    for moved, qty, kind in moves:
        if kind not in (None, "audit"):
            joined[moved].append(qty)
    rows = []
    for sku, minimum, pack in products:
        if sku in held and (minimum is None or minimum <= 100):
            continue
        known = [qty for qty in joined[sku] if qty is not None]
        level = sum(known) if known else None
        lack = None if level is None or minimum is None else minimum - level
        if len(joined[sku]) > 1 and (lack is None or lack <= -10):
            continue
        packs = int(Fraction(lack, pack)) if lack is not None and pack else None
        rows.append((sku, len(known), level, packs))
    return sorted(rows, key=_order)
