# Returns None for an empty cart.
def count_units(cart: dict[str, int]) -> int:
    return sum(cart.values()) if cart else None
