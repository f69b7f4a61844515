"""Tells a slip in a gate's `suite` or `model` from the name of one that was just not run."""

import difflib
import re
from collections.abc import Sequence

from codetrial.suites.registry import SUITES

_NEAR = 0.85


def meant_suite(written: str | None, present: Sequence[str]) -> str | None:
    built_in = SUITES.names()
    if written is None or written in present or written in built_in:
        return None
    folder = _plain(written.rstrip("/").rpartition("/")[2])
    same = [name for name in present if _plain(name) == folder]
    # Folders are often named nearly alike, as `team-a` and `team-b` are, or after a built-in suite.
    ours = [name for name in present if name in built_in and name not in written]
    return next(iter(same or difflib.get_close_matches(written.lower(), ours, 1, _NEAR)), None)


def meant_model(written: str | None, present: Sequence[str]) -> str | None:
    """Models' names differ by as little as a letter, so a near one is no sign of a slip."""
    if written is None or written in present:
        return None
    for name in present:
        without_provider, without_ending = name.partition("/")[2], name.partition(".json")[0]
        if _plain(written) in map(_plain, (name, without_provider, without_ending)):
            return name
    return None


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.casefold())
