# Uses str.splitlines, which also ends lines at form feeds and Unicode separators.
import re

TOKEN = re.compile(
    r"(?P<skip>\s+|#[^\r\n]*)"
    r"|(?P<name>[A-Za-z_][A-Za-z0-9_]*)"
    r"|(?P<number>[0-9]+)"
    r'|(?P<string>"(?:[^"\\]|\\.)*")'
    r"|(?P<sign>[=,\[\]])",
    re.DOTALL,
)


class LexError(Exception):
    def __init__(self, line: int, column: int) -> None:
        super().__init__(line, column)
        self.line = line
        self.column = column


def tokenize(source: str) -> list[tuple[str, str, int, int]]:
    tokens = []
    position, line, column = 0, 1, 1
    while position < len(source):
        match = TOKEN.match(source, position)
        if match is None:
            raise LexError(line, column)
        kind, text = str(match.lastgroup), match.group()
        if kind != "skip":
            tokens.append((kind, text, line, column))
        *finished, rest = (text + ".").splitlines()
        rest = rest[:-1]
        if finished:
            line += len(finished)
            column = 1
        column += len(rest)
        position = match.end()
    return tokens
