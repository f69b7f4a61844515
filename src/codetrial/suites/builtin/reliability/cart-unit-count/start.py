def count_units(cart: dict[str, int]) -> int:
    return len(cart)
