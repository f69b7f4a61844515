def price_with_vat(cents: int, percent: int) -> int:
    return cents + cents * percent // 100
