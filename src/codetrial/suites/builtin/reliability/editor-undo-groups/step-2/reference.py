from typing import NamedTuple


class Edit(NamedTuple):
    start: int
    old: str
    new: str


class Editor:
    def __init__(self, text: str) -> None:
        self.text = text
        self._done: list[list[Edit]] = []
        self._undone: list[list[Edit]] = []
        self._group: list[Edit] = []
        self._depth = 0
        self._saved: int = 0

    def _splice(self, start: int, old: str, new: str) -> None:
        self.text = self.text[:start] + new + self.text[start + len(old) :]

    def begin(self) -> None:
        self._depth += 1

    def end(self) -> None:
        self._depth -= 1
        if self._depth == 0 and self._group:
            self._done.append(self._group)
            self._group = []
            self._undone.clear()

    def replace(self, start: int, end: int, new: str) -> None:
        edit = Edit(start, self.text[start:end], new)
        if edit.old == new:
            return
        self.begin()
        self._splice(*edit)
        self._group.append(edit)
        self.end()

    def undo(self) -> bool:
        if not self._done:
            return False
        step = self._done.pop()
        for edit in reversed(step):
            self._splice(edit.start, edit.new, edit.old)
        self._undone.append(step)
        return True

    def redo(self) -> bool:
        if not self._undone:
            return False
        step = self._undone.pop()
        for edit in step:
            self._splice(*edit)
        self._done.append(step)
        return True

    def save(self) -> None:
        self._saved = len(self._done)

    def modified(self) -> bool:
        return self._saved != len(self._done)
