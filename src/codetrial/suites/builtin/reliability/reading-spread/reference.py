def spread(readings: list[int]) -> int:
    if not readings:
        return 0
    return max(readings) - min(readings)
