def check_workers(count: int) -> int:
    if not isinstance(count, int):
        raise TypeError("count must be an int")
    if count < 1:
        raise ValueError("count must be at least 1")
    return count
