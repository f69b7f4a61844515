"""Tells one copy of codetrial from another: two checkouts of one version may differ."""

import functools
from pathlib import Path

from codetrial.core.records import digest
from codetrial.sandbox.view import sources_in

_PACKAGE = Path(__file__).parents[1]
_SOURCES = (".py", ".c", ".go", ".java", ".js", ".rs", ".ts")


@functools.cache
def digest_of(*folders: str) -> str:
    """Of the sources in these folders of the package, alike on every platform."""
    found = (sources_in(str(_PACKAGE / folder), _SOURCES) for folder in folders)
    sources = (source for each in found for source in each.values())
    return digest(b"".join(sources).replace(b"\r\n", b"\n"))


def of_grading() -> str:
    """Of all our code that could change a verdict."""
    return digest_of("core", "graders", "languages", "repositories", "sandbox")
