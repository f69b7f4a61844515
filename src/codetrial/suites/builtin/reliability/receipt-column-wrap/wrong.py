# Splits words at all Unicode whitespace, no-break spaces included.
import re
from unicodedata import category, east_asian_width


def _width(char: str) -> int:
    if category(char) in ("Mn", "Me"):
        return 0
    return 2 if east_asian_width(char) in ("W", "F") else 1


def _pieces(word: str, width: int) -> list[tuple[str, int]]:
    """Return the word if it fits on a line, and otherwise its clusters, with their widths."""
    sizes = [_width(char) for char in word]
    if sum(sizes) <= width:
        return [(word, sum(sizes))]
    starts = [index for index, size in enumerate(sizes) if size or not index]
    ends = [*starts[1:], len(word)]
    return [(word[start:end], sizes[start]) for start, end in zip(starts, ends, strict=True)]


def wrap(text: str, width: int) -> list[str]:
    lines = []
    for paragraph in re.split(r"\r?\n", text):
        line, used = "", 0
        for word in paragraph.split():
            gap = " " if line else ""
            for piece, size in _pieces(word, width):
                if line and used + len(gap) + size > width:
                    lines.append(line)
                    line, used = piece, size
                else:
                    line += gap + piece
                    used += len(gap) + size
                gap = ""
        lines.append(line)
    return lines
