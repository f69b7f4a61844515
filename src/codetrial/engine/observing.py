"""What the engine tells whoever is watching it."""

from typing import Protocol


class Progress(Protocol):
    def __call__(self, stage: str, done: int, total: int) -> None: ...


UNISOLATED = (
    "the sandbox level `none` isolates nothing: the code can read and change all your files."
)


class Observer(Protocol):
    def started(self, run: str) -> None: ...

    def progress(self, stage: str, done: int, total: int) -> None: ...

    def warn(self, text: str) -> None: ...
