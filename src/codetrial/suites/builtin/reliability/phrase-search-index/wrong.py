# Narrows the stored positions in place, so one search damages the next.
import re
from collections import defaultdict


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


class Index:
    def __init__(self) -> None:
        self._postings: dict[str, dict[str, set[int]]] = defaultdict(dict)

    def put(self, doc_id: str, text: str) -> None:
        for documents in self._postings.values():
            documents.pop(doc_id, None)
        for position, word in enumerate(_words(text)):
            self._postings[word].setdefault(doc_id, set()).add(position)

    def search(self, phrase: str) -> list[tuple[str, int]]:
        words = _words(phrase)
        if not words:
            return []
        hits = []
        for doc_id, starts in self._postings[words[0]].items():
            for offset, word in enumerate(words):
                positions = self._postings[word].get(doc_id, set())
                starts &= {position - offset for position in positions}
            if starts:
                hits.append((doc_id, len(starts)))
        return sorted(hits, key=lambda hit: (-hit[1], hit[0]))
