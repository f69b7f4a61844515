from os.path import commonprefix


class Rewriter:
    def __init__(self, rules: dict[str, str]) -> None:
        self._rules = dict(rules)
        self._sizes = sorted({len(key) for key in rules}, reverse=True)
        self._tail = ""
        self._sent = 0  # How much of the tail's output has been returned already.

    def feed(self, chunk: str) -> str:
        text = self._tail + chunk
        done, place = self._scan(text, len(text) - max(self._sizes, default=0))
        tail = self._tail = text[place:]
        # Any other future only adds output to one of these.
        futures = {tail} | {
            tail[:start] + key
            for start in range(len(tail))
            for key in self._rules
            if key.startswith(tail[start:])
        }
        sure = commonprefix([self._scan(future, len(future))[0] for future in futures])  # noqa: RUF071
        fresh = (done + sure)[self._sent :]
        self._sent = len(sure)
        return fresh

    def close(self) -> str:
        return self._scan(self._tail, len(self._tail))[0][self._sent :]

    def _scan(self, text, stop):
        pieces, place = [], 0
        while place < stop:
            keys = (text[place : place + size] for size in self._sizes)
            key = next((key for key in keys if key in self._rules), text[place])
            pieces.append(self._rules.get(key, key))
            place += len(key)
        return "".join(pieces), place
