# Rounds to the nearest cent instead of down.
def price_with_vat(cents, percent):
    return round(cents * (1 + percent / 100))
