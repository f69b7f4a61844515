import re

Position = tuple[int, int]


def _columns(text: str) -> list[list[int]]:
    """Return, for each line, the index in the text of each of its columns."""
    lines = []
    for match in re.finditer(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)", text):
        start, end = match.span(1)
        columns = []
        for index in range(start, end):
            columns += [index, index] if ord(text[index]) > 0xFFFF else [index]
        lines.append([*columns, end])
    return lines


def apply_edits(text: str, edits: list[tuple[Position, Position, str]]) -> str:
    lines = _columns(text)

    def place(line: int, column: int) -> int:
        if line >= len(lines):
            return len(text)
        return lines[line][min(column, len(lines[line]) - 1)]

    resolved = [(place(*start), place(*end), new) for start, end, new in edits]
    parts = []
    done = 0
    for start, end, new in sorted(resolved, key=lambda edit: edit[:2]):
        if not done <= start <= end:
            raise ValueError("an edit is reversed or overlaps another")
        parts += [text[done:start], new]
        done = end
    return "".join(parts) + text[done:]
