from fractions import Fraction
from math import floor


def format_length(mm: int, per_inch: int = 16) -> str:
    ticks = floor(abs(mm) * per_inch / Fraction("25.4") + Fraction(1, 2))
    if not ticks:
        return '0"'
    whole, rest = divmod(ticks, per_inch)
    feet, inches = divmod(whole, 12)
    small = " ".join(str(part) for part in (inches, Fraction(rest, per_inch)) if part)
    label = " ".join(f"{part}{unit}" for part, unit in ((feet, "'"), (small, '"')) if part)
    return f"-{label}" if mm < 0 else label
