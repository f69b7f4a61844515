# Divides by zero when there are no seats.
def cost_per_seat(total, seats):
    return total / seats
