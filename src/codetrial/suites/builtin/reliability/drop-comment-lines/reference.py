def drop_comments(lines: list[str]) -> list[str]:
    return [line for line in lines if not line.startswith("#")]
