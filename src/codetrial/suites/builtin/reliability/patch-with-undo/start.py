Edit = tuple[int, int, str]


def apply_edits(text: str, edits: list[Edit]) -> str:
    spans = []
    for start, end, replacement in edits:
        start, end, _ = slice(start, end).indices(len(text))
        spans.append((start, max(start, end), replacement))
    result = ""
    position = 0
    for start, end, replacement in sorted(spans, key=lambda span: span[0]):
        if start < position:
            raise ValueError("edits overlap")
        result += text[position:start] + replacement
        position = end
    return result + text[position:]
