def delivery_fee(total: int, member: bool = False) -> int:
    if member or total >= 50:
        return 0
    return 5
