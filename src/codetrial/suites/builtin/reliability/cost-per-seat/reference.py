def cost_per_seat(total: float, seats: int) -> float:
    if seats == 0:
        return 0.0
    return total / seats
