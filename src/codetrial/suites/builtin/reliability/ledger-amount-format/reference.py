def format_amount(minor: int, decimals: int, groups: tuple[int, ...] = (3,)) -> str:
    units, fraction = divmod(abs(minor), 10**decimals)
    digits = str(units)
    parts: list[str] = []
    while digits:
        size = groups[min(len(parts), len(groups) - 1)] if groups else len(digits)
        parts.append(digits[-size:])
        digits = digits[:-size]
    text = ",".join(reversed(parts))
    if decimals:
        text += f".{fraction:0{decimals}d}"
    return f"({text})" if minor < 0 else text
