"""Tells one copy of codetrial from another: two checkouts of one version may differ."""

import functools
from pathlib import Path

from codetrial.core.records import digest

_PACKAGE = Path(__file__).parents[1]
_SOURCES = (".py", ".c", ".go", ".java", ".js", ".rs", ".ts")


@functools.cache
def digest_of(*folders: str) -> str:
    """Of the sources in these folders of the package, alike on every platform."""
    found = (file for folder in folders for file in (_PACKAGE / folder).rglob("*"))
    files = sorted((file for file in found if file.suffix in _SOURCES), key=Path.as_posix)
    return digest(b"".join(file.read_bytes().replace(b"\r\n", b"\n") for file in files))
