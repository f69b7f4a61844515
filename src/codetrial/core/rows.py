"""Rows from JSON Lines or a JSON array, however the file was saved or packed."""

import codecs
import gc
import math
import re
import sys
import zlib
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec

from codetrial.core import text
from codetrial.core.errors import InputError
from codetrial.core.folders import expanded
from codetrial.core.limits import MEBIBYTE
from codetrial.core.records import Record

MAX_LINE_BYTES = 64 * MEBIBYTE
MAX_ARRAY_BYTES = 512 * MEBIBYTE
"""An array is held in memory whole; JSON Lines are not, so they have no such limit."""
MAX_NESTING = 200
MAX_GZIP_RATIO = 200
"""Applies past MAX_LINE_BYTES of output. A bomb grows about 1,000 times."""

_CHUNK_BYTES = MEBIBYTE
_FORMAT = "Give JSON Lines (one JSON object on each line) or a JSON array of objects."
_OTHER_FORMATS = {
    b"PK\x03\x04": "a zip archive or a spreadsheet",
    b"PAR1": "Parquet",
    b"BZh9": "packed with bzip2",
    b"\xfd7zXZ": "packed with xz",
    b"\x28\xb5\x2f\xfd": "packed with zstd",
    b"version https://git-lfs": "a Git LFS pointer, which `git lfs pull` replaces",
}
_decode_json = msgspec.json.Decoder().decode


class Row(Record):
    where: str
    """`file:line`, to begin a message with."""
    fields: dict[str, Any]


def read_rows(source: str | Path) -> Iterator[Row]:
    """Streams the rows of a file, or of standard input for "-". There is at least one."""
    name, head, rest = open_source(source)
    yield from parse_rows(name, chain([head], rest))


def open_source(source: str | Path) -> tuple[str, bytes, Iterator[bytes]]:
    """Its name for messages; enough of its start to know its format by; and the rest. Unpacked."""
    name = "<stdin>" if str(source) == "-" else str(source)
    return name, *_peek(_unpacked(_read_chunks(source), name))


def parse_rows(name: str, chunks: Iterator[bytes]) -> Iterator[Row]:
    rows = _parse(_as_utf8(chunks, name), name)
    first = next(rows, None)
    if first is None:
        raise InputError(f"{name}: the file is empty: it holds no rows. {_FORMAT}")
    yield first
    yield from rows


def is_null(value: object) -> bool:
    """A data frame writes NaN for what is missing."""
    return value is None or (isinstance(value, float) and math.isnan(value))


def json_type(value: object) -> str:
    """What to call a value's type in a message."""
    names = {dict: "an object", list: "a list", str: "text", bool: "true or false"}
    return "null" if value is None else names.get(type(value), "a number")


def _read_chunks(source: str | Path) -> Iterator[bytes]:
    try:
        if str(source) != "-":
            with expanded(source).open("rb") as file:
                yield from iter(partial(file.read, _CHUNK_BYTES), b"")
        elif sys.stdin is not None:
            yield from iter(partial(sys.stdin.buffer.read, _CHUNK_BYTES), b"")
    except (OSError, ValueError, RuntimeError) as error:
        raise text.unreadable(source, error) from None


def _peek(chunks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """Enough of the start to recognise a format by, and the rest."""
    head = b""
    while len(head) < 4096 and (chunk := next(chunks, None)) is not None:
        head += chunk
    return head, chunks


def _unpacked(chunks: Iterator[bytes], name: str) -> Iterator[bytes]:
    head, rest = _peek(chunks)
    whole = chain([head], rest)
    return _gunzip(whole, name) if head.startswith(b"\x1f\x8b") else whole


def _gunzip(chunks: Iterator[bytes], name: str) -> Iterator[bytes]:
    member = zlib.decompressobj(wbits=31)
    packed = unpacked = 0
    for data in chunks:
        packed += len(data)
        while data := data.lstrip(b"\0") if member.eof else data:
            if member.eof:  # Appending to a gzip file adds a member.
                member = zlib.decompressobj(wbits=31)
            try:
                chunk = member.decompress(data, _CHUNK_BYTES)
            except zlib.error:
                raise InputError(f"{name}: the gzip data is damaged. Fetch it again.") from None
            data = member.unused_data if member.eof else member.unconsumed_tail
            unpacked += len(chunk)
            if unpacked > max(MAX_LINE_BYTES, MAX_GZIP_RATIO * (packed - len(data))):
                raise InputError(
                    f"{name}: the gzip data grows more than {MAX_GZIP_RATIO} times, which is "
                    "the limit. If you trust the file, unpack it first."
                )
            yield chunk
    if not member.eof:
        raise InputError(f"{name}: the gzip data is cut short. Fetch or write the file again.")


def _as_utf8(chunks: Iterator[bytes], name: str) -> Iterator[bytes]:
    head, rest = _peek(chunks)
    for signature, what in _OTHER_FORMATS.items():
        if head.startswith(signature):
            raise InputError(f"{name}: the file is {what}. {_FORMAT}")
    encoding, mark_length = text.detect_encoding(head)
    whole = chain([head[mark_length:]], rest)
    if encoding == "utf-8":
        yield from whole
        return
    try:
        yield from (piece.encode() for piece in codecs.iterdecode(whole, encoding))
    except UnicodeError:
        raise InputError(
            f"{name}: the file begins as {encoding.upper()} but is cut short, mixed or binary. "
            "Save it again as UTF-8."
        ) from None


def _parse(chunks: Iterator[bytes], name: str) -> Iterator[Row]:
    head, rest = _peek(chunks)
    whole = chain([head], rest)
    # A brace alone on its line begins pretty-printed objects, as jq writes them.
    if re.match(rb"\s*(\[|\{[ \t]*[\r\n])", head):
        yield from _parse_leniently(_joined(whole, name), name, 1)
        return
    for number, line in _lines(whole, name):
        try:
            value = _decode_json(line)
        except (ValueError, RecursionError):
            yield from _parse_leniently(line, name, number)
        else:
            yield _row(value, f"{name}:{number}")


def _joined(chunks: Iterator[bytes], name: str) -> bytes:
    data = bytearray()
    for chunk in chunks:
        data += chunk
        if len(data) > MAX_ARRAY_BYTES:
            raise InputError(
                f"{name}: the JSON array is larger than the limit of "
                f"{MAX_ARRAY_BYTES // MEBIBYTE} MB. Write JSON Lines, which have no such limit."
            )
    return bytes(data)


def _lines(chunks: Iterator[bytes], name: str) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank. Splitting bytes leaves U+2028 and its kin alone."""
    number, unfinished, after_return = 1, bytearray(), False
    for whole_chunk in filter(None, chunks):
        chunk = whole_chunk.removeprefix(b"\n") if after_return else whole_chunk
        after_return = chunk.endswith(b"\r")
        if b"\r" in chunk:
            chunk = chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if not unfinished and chunk.isspace():
            number += chunk.count(b"\n")
            continue
        lines = chunk.split(b"\n")
        unfinished += lines[0]
        if len(unfinished) > MAX_LINE_BYTES:
            raise InputError(
                f"{name}:{number}: the line is longer than the limit of "
                f"{MAX_LINE_BYTES // MEBIBYTE} MB. Put each row on a line of its own."
            )
        if len(lines) > 1:
            lines[0], unfinished = bytes(unfinished), bytearray(lines.pop())
            yield from (pair for pair in enumerate(lines, number) if pair[1].strip())
            number += len(lines)
    if unfinished.strip():
        yield number, bytes(unfinished)


def _parse_leniently(data: bytes, name: str, first_line: int) -> Iterator[Row]:
    """The slow path: arrays, and what Python's json writes but msgspec refuses, such as NaN."""
    import json

    if b"\0" in data:
        raise text.not_text(f"{name}:{first_line}")
    document = text.unix_newlines(text.decode(data, name, first_line=first_line))
    line, counted = first_line, 0
    try:
        for position, value in _values(document):
            line += document.count("\n", counted, position)
            counted = position
            yield _row(value, f"{name}:{line}")
    except json.JSONDecodeError as error:
        where = f"{name}:{first_line + error.lineno - 1}"
        raise InputError(f"{where}: {_explain(document, error.msg, error.pos)}") from None


def _values(document: str) -> Iterator[tuple[int, Any]]:
    """Each top-level value, or item of a top-level array, with the place where it begins."""
    from json import JSONDecodeError

    position = _skip_space(document, 0)
    while position < len(document):
        if document[position] != "[":
            value, end = _value_at(document, position)
            yield position, value
            position = _skip_space(document, end)
            continue
        position = _skip_space(document, position + 1)
        while not document.startswith("]", position):
            value, end = _value_at(document, position)
            yield position, value
            position = _skip_space(document, end)
            if document.startswith(",", position):
                position = _skip_space(document, position + 1)
            elif not document.startswith("]", position):
                raise JSONDecodeError("Expecting ',' or ']'", document, position)
        position = _skip_space(document, position + 1)


def _skip_space(document: str, position: int) -> int:
    # Joining files with `cat` leaves byte order marks inside; DOS tools end with Ctrl-Z.
    space = re.compile(r"[\s\ufeff\x1a]*").match(document, position)
    return space.end() if space else position


def _value_at(document: str, position: int) -> tuple[Any, int]:
    import json

    try:
        return json.JSONDecoder().raw_decode(document, position)
    except json.JSONDecodeError:
        raise
    except RecursionError:
        cause = f"It is nested deeper than the limit of {MAX_NESTING} levels"
    except ValueError:
        cause = f"A number has more than {sys.get_int_max_str_digits()} digits"
    raise json.JSONDecodeError(cause, document, position)


def _explain(document: str, cause: str, position: int) -> str:
    start = document.lstrip()[:200]
    if not start.startswith(("{", "[")):
        tabular = re.match(r"[\w\"./-]*[,;\t]", start)
        return f"{start[:40]!r} {'looks like CSV,' if tabular else 'is'} not JSON. {_FORMAT}"
    if re.match(r"\[?\s*\{\s*'", start):
        return "the row has single quotes, as Python prints a dict. Write it with json.dumps."
    if cause.startswith("Unterminated") or position >= len(document.rstrip()):
        return (
            "the JSON stops in the middle of a row. Complete or remove the row; "
            "a line break inside text must be written as \\n."
        )
    column = position - document.rfind("\n", 0, position)
    cause = re.sub(r"( starting)? at$", "", cause)
    return f"not valid JSON at column {column}. {cause}. Correct or remove the row."


def _row(value: object, where: str) -> Row:
    if not isinstance(value, dict):
        raise InputError(f"{where}: the row is {json_type(value)}, not an object. {_FORMAT}")
    # One level at a time, in C: a walk in Python costs more than the parsing did.
    level: list[object] = [value]
    for _ in range(MAX_NESTING + 1):
        if not (level := gc.get_referents(*level)):
            return Row(where=where, fields=value)
    raise InputError(
        f"{where}: the row is nested deeper than the limit of {MAX_NESTING} levels. Flatten it."
    )
