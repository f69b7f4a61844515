Edit = tuple[int, int, str]


def _shared(a: str, b: str) -> int:
    length = 0
    while length < min(len(a), len(b)) and a[length] == b[length]:
        length += 1
    return length


def _merged(text: str, edits: list[Edit]) -> list[Edit]:
    spans = []
    for start, end, replacement in edits:
        start, end, _ = slice(start, end).indices(len(text))
        spans.append((start, max(start, end), replacement))
    merged: list[Edit] = []
    for start, end, replacement in sorted(spans, key=lambda span: span[0]):
        if merged and start < merged[-1][1]:
            raise ValueError("edits overlap")
        if merged and start == merged[-1][1]:
            start, _, earlier = merged.pop()
            replacement = earlier + replacement
        merged.append((start, end, replacement))
    return merged


def apply_with_undo(text: str, edits: list[Edit]) -> tuple[str, list[Edit]]:
    result = ""
    position = 0
    undo = []
    for start, end, new in _merged(text, edits):
        old = text[start:end]
        result += text[position:start] + new
        position = end
        if old != new:
            head = _shared(old, new)
            tail = _shared(old[head:][::-1], new[head:][::-1])
            undo.append(
                (len(result) - len(new) + head, len(result) - tail, text[start + head : end - tail])
            )
    return result + text[position:], undo


def apply_edits(text: str, edits: list[Edit]) -> str:
    return apply_with_undo(text, edits)[0]
