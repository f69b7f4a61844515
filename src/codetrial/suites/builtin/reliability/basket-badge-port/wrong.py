# Shows "99+" for exactly 99.
def badge(count: int) -> str:
    if count >= 99:
        return "99+"
    return str(count)
