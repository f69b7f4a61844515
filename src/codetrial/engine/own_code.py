"""Tells one copy of codetrial from another: two checkouts of one version may differ."""

import functools
import os
from pathlib import Path

from codetrial.core.records import digest

_PACKAGE = Path(__file__).parents[1]
_SOURCES = (".py", ".c", ".go", ".java", ".js", ".rs", ".ts")


@functools.cache
def digest_of(*folders: str) -> str:
    """Of the sources in these folders of the package, alike on every platform."""
    sources = []
    for top in folders:
        # Every run waits for this, and pathlib takes twice as long.
        for folder, inner, names in os.walk(_PACKAGE / top):
            inner[:] = sorted(set(inner) - {"__pycache__"})
            for name in sorted(name for name in names if name.endswith(_SOURCES)):
                with open(f"{folder}/{name}", "rb", buffering=0) as file:
                    sources.append(file.read())
    return digest(b"".join(sources).replace(b"\r\n", b"\n"))


def of_grading() -> str:
    """Of all our code that could change a verdict."""
    return digest_of("core", "graders", "languages", "repositories", "sandbox")
