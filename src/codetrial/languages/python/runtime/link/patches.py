"""Carries the tests' fakes of the clock, chance and the console to the answer's process.

Other patches stay behind. A fake runs in the examiner, so one that wraps `open` or a function of
`os` would hand the answer the examiner's files.
"""

from __future__ import annotations

import random
import re
from importlib import import_module
from typing import Any

_FUNCTIONS_OF = ("time", "random", "secrets", "uuid", "getpass")
_OTHERS = (("builtins", "input"), ("builtins", "print"), ("sys", "stdin"), ("sys", "argv"))


class Watched:
    """The examiner's side. It is asked at every message, so it watches only what tests mention."""

    def __init__(self, source: str) -> None:
        words = set(re.findall(r"\w+", source))
        self._seeded = False
        if "seed" in words:
            self._notice_seeding()
        places = [(import_module(module), name) for module, name in _OTHERS if name in words]
        for module in map(import_module, words.intersection(_FUNCTIONS_OF)):
            for name in words.intersection(vars(module)):
                value = getattr(module, name)
                if callable(value) and not isinstance(value, type):
                    places.append((module, name))
        self._real = {place: getattr(*place) for place in places}
        self._sent = dict(self._real)

    def changes(self) -> Any:
        """For `Applied.apply`, or None."""
        fakes = []
        for (module, name), real in self._real.items():
            value = getattr(module, name, real)
            if value is not self._sent[module, name]:
                self._sent[module, name] = value
                fakes.append((module.__name__, name, () if value is real else (value,)))
        seeded, self._seeded = self._seeded, False
        state = random.getstate() if seeded else None
        return (tuple(fakes), state) if fakes or seeded else None

    def _notice_seeding(self) -> None:
        real = random.seed

        def seed(*arguments: Any, **keywords: Any) -> None:
            real(*arguments, **keywords)
            self._seeded = True

        random.seed = seed


class Applied:
    """The candidate's side."""

    def __init__(self) -> None:
        self._real: dict[tuple[str, str], Any] = {}

    def apply(self, fakes: tuple[tuple[str, str, tuple[Any, ...]], ...], state: Any) -> None:
        for module_name, name, fake in fakes:
            module = import_module(module_name)
            real = self._real.setdefault((module_name, name), getattr(module, name))
            setattr(module, name, fake[0] if fake else real)
        if state:
            random.setstate(state)
