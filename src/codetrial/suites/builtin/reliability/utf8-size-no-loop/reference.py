def utf8_size(text: str) -> int:
    return len(text.encode("utf-8"))
