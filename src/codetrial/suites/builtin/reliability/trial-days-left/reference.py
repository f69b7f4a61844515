def days_left(length: int, used: int) -> int:
    return max(length - used, 0)
