# Counts characters instead of bytes.
def fits(text, limit):
    return len(text) <= limit
