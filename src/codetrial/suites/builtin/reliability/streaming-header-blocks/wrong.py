# Looks for the backslash in the line joined so far, so two backslashes swallow two line ends.
Block = dict[str, str]


class BlockReader:
    def __init__(self) -> None:
        self._previous = ""
        self._line = ""
        self._block: Block = {}
        self._key: str | None = None

    def _end_line(self) -> list[Block]:
        line, self._line = self._line, ""
        if not line:
            block, self._block, self._key = self._block, {}, None
            return [block] if block else []
        if line[0] == " " and self._key is not None:
            self._block[self._key] += "\n" + line.strip()
        elif ":" in line:
            name, _, value = line.partition(":")
            self._key = name.strip().lower()
            self._block[self._key] = value.strip()
        return []

    def feed(self, chunk: str) -> list[Block]:
        blocks = []
        for char in chunk:
            previous, self._previous = self._previous, char
            if previous + char in ("\ufeff", "\r\n"):
                continue
            if char not in "\r\n":
                self._line += char
            elif self._line.endswith("\\"):
                self._line = self._line[:-1]
            else:
                blocks += self._end_line()
        return blocks

    def close(self) -> list[Block]:
        return self._end_line() or ([self._block] if "id" in self._block else [])
