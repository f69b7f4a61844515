# Subtracts the free units from the usage, which moves paid units into lower tiers.
from decimal import ROUND_HALF_UP, Decimal


def usage_charge(
    units: int, tiers: list[tuple[int | None, Decimal, int]], free_units: int = 0
) -> int:
    total = Decimal(0)
    covered = 0
    units = max(0, units - free_units)
    for up_to, unit_price, flat_fee in tiers:
        last = units if up_to is None else min(units, up_to)
        if last > covered:
            total += (last - covered) * unit_price + flat_fee
            covered = last
    return int(total.to_integral_value(ROUND_HALF_UP))
