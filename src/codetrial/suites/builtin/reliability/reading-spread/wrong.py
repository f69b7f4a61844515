# Raises on an empty list.
def spread(readings):
    return max(readings) - min(readings)
