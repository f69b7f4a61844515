"""Carries what surrounds a call between the two processes.

The working folder, the environment and some patches go to the candidate. Printing, warnings and
log records come back, where the tests look at them.
"""

from __future__ import annotations

import io
import os
import sys
import types
import warnings
from typing import Any

from . import patches

_MOST_CHARACTERS = 1 << 22
_MENTIONS = {
    "printing": ("capsys", "capfd", "redirect_std", "sys.std"),
    "warnings": ("warn", "deprecated_call"),
    "logging": ("caplog", "assertLogs"),
}


def wanted_by(source: str) -> list[str]:
    return [name for name, words in _MENTIONS.items() if any(word in source for word in words)]


class ExaminerSide:
    def __init__(self, source: str) -> None:
        self._sent = self._state()
        self._patches = patches.Watched(source)

    @staticmethod
    def _state() -> tuple[str, dict[bytes, bytes]]:
        variables = dict(os.environ._data)  # type: ignore[attr-defined]
        # It names the test that is running, which would help to guess its expected value.
        variables.pop(b"PYTEST_CURRENT_TEST", None)
        return os.getcwd(), variables

    def outgoing(self) -> Any:
        before, self._sent = self._sent, self._state()
        patched = self._patches.changes()
        if before == self._sent and not patched:
            return None
        names = before[1].keys() | self._sent[1].keys()
        changed = {
            n: self._sent[1].get(n) for n in names if before[1].get(n) != self._sent[1].get(n)
        }
        return self._sent[0] if self._sent[0] != before[0] else None, changed, patched

    def incoming(self, events: Any) -> None:
        for kind, *event in events:
            if kind in ("stdout", "stderr"):
                getattr(sys, kind).write(*event)
            elif kind == "warning":
                warnings.warn(event[0], stacklevel=1)
            elif kind == "log":
                import logging

                name, level, message, error = event
                logging.getLogger(name).log(level, "%s", message, exc_info=error)


class CandidateSide:
    def __init__(self, wanted: list[str]) -> None:
        self._events: list[tuple[Any, ...]] = []
        self._characters = 0
        self._patches = patches.Applied()
        if "printing" in wanted:
            sys.stdout, sys.stderr = _Printed(self, "stdout"), _Printed(self, "stderr")
        if "warnings" in wanted:
            warnings.simplefilter("always")
            warnings.showwarning = lambda warning, *_, **__: self.add(100, "warning", warning)
        if "logging" in wanted:
            self._catch_logs()

    def add(self, size: int, *event: Any) -> None:
        self._characters += size
        if self._characters <= _MOST_CHARACTERS:
            self._events.append(event)

    def outgoing(self) -> Any:
        events, self._events, self._characters = self._events, [], 0
        return events or None

    def incoming(self, state: Any) -> None:
        folder, variables, patched = state
        if patched:
            self._patches.apply(*patched)
        if folder:
            os.chdir(folder)
        for name, value in variables.items():
            if value is None:
                os.environb.pop(name, None)
            else:
                os.environb[name] = value

    def _catch_logs(self) -> None:
        import logging

        def emit(record: logging.LogRecord) -> None:
            text, error = record.getMessage(), record.exc_info[1] if record.exc_info else None
            self.add(len(text) + 100, "log", record.name, record.levelno, text, error)

        handler = logging.Handler()
        handler.emit = emit  # type: ignore[method-assign]
        logging.root.addHandler(handler)
        logging.root.setLevel(logging.NOTSET)


class _Printed(io.TextIOBase):
    def __init__(self, side: CandidateSide, name: str) -> None:
        self._side, self._name = side, name
        self.buffer = types.SimpleNamespace(
            write=lambda data: self.write(bytes(data).decode(errors="replace")), flush=self.flush
        )

    def write(self, text: str) -> int:
        self._side.add(len(text) + 8, self._name, text)
        return len(text)
