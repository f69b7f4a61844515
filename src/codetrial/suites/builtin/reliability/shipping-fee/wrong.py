# Charges for an order of exactly 50.
def shipping_fee(total):
    return 0 if total > 50 else 5
