import math
import re
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from typing import Any


@dataclass
class Group:
    qty: int = 0
    kg: float = 0.0
    bins: set[str] = field(default_factory=set)


def _key_order(sku: str) -> float:
    """JavaScript lists keys that are array indexes first, and the rest as they were added."""
    return int(sku) if re.fullmatch(r"0|[1-9][0-9]*", sku) else math.inf


def packing_slip(lines: list[dict[str, Any]]) -> list[str]:
    groups: dict[str, Group] = {}
    for line in lines:
        qty = line.get("qty", 1)
        group = groups.setdefault(line["sku"], Group())
        if qty == 0:
            del groups[line["sku"]]
        elif qty is not None:
            group.qty += qty
            group.kg += qty * line["kg"]
        group.bins.update(map(str, line["bins"]))
    slip = []
    for sku in sorted(groups, key=_key_order):
        group = groups[sku]
        kg = Decimal(group.kg).quantize(Decimal("0.1"), ROUND_HALF_UP)
        slip.append(
            f"{sku.replace('-', ' ', 1)} x{group.qty} {kg}kg @{','.join(sorted(group.bins))}"
        )
    return slip
