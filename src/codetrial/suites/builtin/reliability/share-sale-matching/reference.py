from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from fractions import Fraction


@dataclass
class _Lot:
    shares: int = 0
    cents: Fraction = field(default_factory=Fraction)


def _match(sale: _Lot, source: _Lot) -> None:
    """Take as many shares as possible from source, and charge their cost to the sale."""
    if shares := min(sale.shares, source.shares):
        cost = source.cents * shares / source.shares
        for lot in (sale, source):
            lot.shares -= shares
            lot.cents -= cost


def realised_gains(trades: list[tuple[date, str, int, int]]) -> dict[date, Fraction]:
    buys: dict[date, _Lot] = defaultdict(_Lot)
    sales: dict[date, _Lot] = defaultdict(_Lot)
    for day, side, shares, cents in sorted(trades):
        lot = (buys if side == "buy" else sales)[day]
        lot.shares += shares
        lot.cents += cents
    for day, sale in sales.items():
        _match(sale, buys[day])
    days = sorted(buys)
    pool = _Lot()
    for index, day in enumerate(days):
        pool.shares += buys[day].shares
        pool.cents += buys[day].cents
        if day in sales:
            for later in days[index + 1 :]:
                if (later - day).days <= 30:
                    _match(sales[day], buys[later])
            _match(sales[day], pool)
            if sales[day].shares:
                raise ValueError(f"too few shares to sell on {day}")
    return {day: sale.cents for day, sale in sales.items()}
