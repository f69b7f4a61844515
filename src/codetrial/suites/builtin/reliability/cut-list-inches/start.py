from fractions import Fraction


def format_length(mm: int, per_inch: int = 16) -> str:
    feet, remainder = divmod(mm / 25.4, 12)
    inches = int(remainder)
    fraction = Fraction(round((remainder - inches) * per_inch), per_inch)
    small = " ".join(str(part) for part in (inches, fraction) if part)
    parts = []
    if feet:
        parts.append(f"{int(feet)}'")
    if small:
        parts.append(f'{small}"')
    return " ".join(parts) or '0"'
