from itertools import groupby
from unicodedata import category, normalize


def _fold(text: str) -> str:
    return "".join(char for char in normalize("NFD", text.casefold()) if category(char) != "Mn")


def highlight(text: str, query: str) -> list[tuple[int, int]]:
    needle = _fold(query)
    pieces = [_fold(char) for char in text]
    folded = "".join(pieces)
    owners = [index for index, piece in enumerate(pieces) for _ in piece]
    marked: set[int] = set()
    for offset in range(len(folded)):
        if folded.startswith(needle, offset):
            marked.update(owners[offset : offset + len(needle)])
    for index, piece in enumerate(pieces):
        if not piece and index - 1 in marked:
            marked.add(index)
    runs = [list(run) for lit, run in groupby(range(len(text)), marked.__contains__) if lit]
    return [(run[0], run[-1] + 1) for run in runs]
