from collections import Counter
from typing import Any


def _round(numerator: int, denominator: int) -> int:
    return (2 * numerator + denominator) // (2 * denominator)


def _share(cents: int, weights: list[int]) -> list[int]:
    if not cents:
        return [0] * len(weights)
    total = sum(weights)
    shares = [cents * weight // total for weight in weights]
    order = sorted(range(len(weights)), key=lambda i: (-(cents * weights[i] % total), -weights[i]))
    for index in order[: cents - sum(shares)]:
        shares[index] += 1
    return shares


def price_order(lines: list[dict[str, int]], coupon: int, shipping: int) -> dict[str, Any]:
    amounts, eligible = [], []
    for line in lines:
        full = line["price"] * line["quantity"]
        percent_off = line.get("percent_off", 0)
        amounts.append(full - _round(full * percent_off, 100))
        eligible.append(0 if percent_off else full)
    used = min(coupon, sum(eligible))
    amounts = [
        amount - share for amount, share in zip(amounts, _share(used, eligible), strict=True)
    ]
    weights = amounts if any(amounts) else [line["quantity"] for line in lines]
    amounts = [
        amount + share for amount, share in zip(amounts, _share(shipping, weights), strict=True)
    ]
    gross: Counter[int] = Counter()
    for line, amount in zip(lines, amounts, strict=True):
        gross[line["rate"]] += amount
    tax = {rate: _round(amount * rate, 100 + rate) for rate, amount in gross.items()}
    return {"lines": amounts, "tax": tax, "coupon_left": coupon - used}
