# Drops the free delivery that large orders already had.
def delivery_fee(total: int, member: bool = False) -> int:
    if member:
        return 0
    return 5
