"""Files that the user asks for: checked before the work, and written whole after it."""

import os
from collections.abc import Iterable

from codetrial.core.errors import InputError, StoreError
from codetrial.core.replacing import replacing
from codetrial.store.store import is_of_the_store

_ADVICE = "Check that the disk has room and that the folder is writable."


def write_lines(path: str, lines: Iterable[str], advice: str = _ADVICE) -> None:
    """An existing file, which may be the very samples, is replaced only by a whole new one."""
    try:
        with replacing(path) as partial, open(partial, "w", encoding="utf-8") as file:
            file.writelines(lines)
    except OSError as error:
        raise StoreError(f"cannot write {path}: {error.strerror}. {advice}") from None


def writable(path: str | None) -> str | None:
    """Finds out now, and not after the work is done."""
    if path is None:
        return None
    path = os.path.abspath(os.path.expanduser(path))
    if is_of_the_store(path):
        raise InputError(f"{path} is the store itself, and holds every run. Name another file.")
    target = path if os.path.exists(path) else os.path.dirname(path)
    if os.path.isdir(path) or not os.access(target, os.W_OK):
        raise InputError(
            f"cannot write {path}. Name a file in a folder that exists and is writable."
        )
    return path
