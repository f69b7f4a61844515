def fits(text: str, limit: int) -> bool:
    return len(text.encode("utf-8")) <= limit
