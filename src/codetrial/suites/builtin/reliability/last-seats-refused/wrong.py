# Checks only that some seat is free, not that all the wanted seats are.
def can_book(capacity: int, taken: int, wanted: int) -> bool:
    return taken < capacity
