# Flaw: relies on the comparison to reject wrong types, so floats get through.
def check_workers(count):
    if count < 1:
        raise ValueError("count must be at least 1")
    return count
