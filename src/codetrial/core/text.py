"""Text files as people save them, and model text that is safe to print."""

import codecs
import re
from pathlib import Path
from typing import Any

from codetrial.core.errors import InputError
from codetrial.core.limits import MEBIBYTE

MAX_TEXT_BYTES = 16 * MEBIBYTE

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
# Where an ASCII character has its one non-zero byte, and how wide it is.
_LAYOUTS = (("utf-32-le", 0, 4), ("utf-32-be", 3, 4), ("utf-16-le", 0, 2), ("utf-16-be", 1, 2))
_NOT_WESTERN = (
    rb"[\x81\x8d\x8f\x90\x9d]"  # Windows-1252 leaves these undefined.
    rb"|[\xc2-\xf4][\x80-\xbf]{2}|[\xc2\xc3][\x80-\xbf]"  # UTF-8 is mixed in.
    rb"|[\x80-\xff]{4}|[\xc0-\xff]{3}"  # Whole words: Cyrillic, Greek or East Asian text.
)
_UNPRINTABLE = (
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)


def read_text(path: Path) -> str:
    """The file's text with LF line ends, whichever way it was saved."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_TEXT_BYTES + 1)
    except (OSError, ValueError) as error:
        raise unreadable(path, error) from None
    if len(data) > MAX_TEXT_BYTES:
        raise InputError(
            f"{path}: the file is larger than the limit of {MAX_TEXT_BYTES // MEBIBYTE} MB "
            "for a text file. Check the path, or shorten the file."
        )
    encoding, mark_length = detect_encoding(data)
    text = decode(data[mark_length:], str(path), encoding=encoding)
    if "\0" in text:
        raise not_text(str(path))
    return unix_newlines(text)


def read_toml(path: Path) -> dict[str, Any]:
    import tomllib

    text = read_text(path)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise InputError(f"{path}: the TOML is nested too deeply. Flatten it.") from None
    except ValueError as error:
        # Before Python 3.14 the position is only in the message.
        place = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)", str(error))
        line = place[1] if place and place[1] else text.rstrip("\n").count("\n") + 1
        cause = str(error)[: place.start()] if place else str(error)
        raise InputError(f"{path}:{line}: not valid TOML: {cause}. Correct that line.") from None


def printable(text: str) -> str:
    """Escapes what could move the cursor, recolour or reorder a terminal's text."""
    return re.sub(_UNPRINTABLE, lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def unix_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def detect_encoding(data: bytes) -> tuple[str, int]:
    """The Unicode encoding that a file's first bytes show, and the length of its mark."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding, len(mark)
    head = data[:4096]
    if b"\0" in head:
        for encoding, position, width in _LAYOUTS:
            units = [head[start : start + width] for start in range(0, len(head), width)]
            narrow = sum(unit.count(0) == width - 1 and any(unit[position:][:1]) for unit in units)
            # UTF-8 has no zero bytes at all; a stray one must not turn a file into UTF-16.
            if narrow * 4 > len(units):
                return encoding, 0
    return "utf-8", 0


def decode(data: bytes, name: str, *, encoding: str = "utf-8", first_line: int = 1) -> str:
    """Falls back on Windows-1252 only where the bytes look like Western European text."""
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding == "utf-8" and b"\0" in data:
            raise not_text(name) from None
        if encoding == "utf-8" and not re.search(_NOT_WESTERN, data):
            return data.decode("cp1252")
        line = first_line + unix_newlines(data[: error.start].decode(encoding)).count("\n")
        raise InputError(
            f"{name}:{line}: the text is not valid {encoding.upper()} "
            f"(byte 0x{data[error.start]:02x}). Save the file again as UTF-8."
        ) from None


def not_text(name: str) -> InputError:
    return InputError(f"{name}: the file is binary, not text. Check the path, or save it as UTF-8.")


def unreadable(path: str | Path, error: Exception) -> InputError:
    if isinstance(error, FileNotFoundError):
        return InputError(f"{path}: there is no such file. Check the path.")
    if isinstance(error, IsADirectoryError):
        return InputError(f"{path}: this is a folder. Name a file in it.")
    cause = getattr(error, "strerror", None) or error
    return InputError(f"{path}: cannot be read: {cause}. Check the path and its permissions.")
