"""Finds suites, models, strategies and graders by name: ours, then other packages'."""

import importlib
from collections.abc import Mapping
from typing import Any


class Registry:
    """Names `module:attribute` targets, and imports one only when it is asked for."""

    def __init__(self, group: str, built_in: Mapping[str, str]) -> None:
        self._group = group
        self._built_in = built_in

    def names(self) -> list[str]:
        return list({**self._built_in, **self._installed()})

    def find(self, name: str) -> Any:
        """The registered object, or None."""
        # Scanning entry points takes tens of milliseconds, so a built-in name skips it.
        target = self._built_in.get(name) or self._installed().get(name)
        if target is None:
            return None
        module, _, attribute = target.partition(":")
        return getattr(importlib.import_module(module), attribute)

    def _installed(self) -> dict[str, str]:
        from importlib.metadata import entry_points

        return {point.name: point.value for point in entry_points(group=self._group)}
