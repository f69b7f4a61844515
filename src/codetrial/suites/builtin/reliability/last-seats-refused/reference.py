def can_book(capacity: int, taken: int, wanted: int) -> bool:
    return taken + wanted <= capacity
