import unicodedata
from itertools import groupby


def fold(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", text).casefold()
    return "".join(char for char in decomposed if not unicodedata.combining(char))


def highlight(text: str, terms: list[str]) -> str:
    folded = fold(text)
    marked: set[int] = set()
    for term in map(fold, terms):
        for start in range(len(folded)):
            if folded.startswith(term, start):
                marked.update(range(start, start + len(term)))
    parts = []
    for is_marked, indexes in groupby(range(len(text)), marked.__contains__):
        run = "".join(text[index] for index in indexes)
        parts.append(f"[{run}]" if is_marked else run)
    return "".join(parts)
