# Flaw: takes every bad CRC for a torn tail, and so cuts off committed data after it.
import os
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

MAGIC = b"JRN1"
HEADER = struct.Struct(">cHB")
CRC_SIZE = 4


class CorruptJournal(Exception):
    def __init__(self, offset: int) -> None:
        self.offset = offset


def _records(data: bytes) -> Iterator[tuple[int, int, bytes, bytes]]:
    """Yield the start, end, kind and payload of each record before the torn tail."""
    start, zeros_from = len(MAGIC), len(data.rstrip(b"\0"))
    while start < zeros_from and start + HEADER.size <= len(data):
        kind, size, check = HEADER.unpack_from(data, start)
        if data[start] ^ data[start + 1] ^ data[start + 2] ^ 0xFF != check:
            raise CorruptJournal(start)
        end = start + HEADER.size + size + CRC_SIZE
        payload = data[start + HEADER.size : end - CRC_SIZE]
        if data[end - CRC_SIZE : end] != zlib.crc32(payload).to_bytes(CRC_SIZE, "big"):
            return
        yield start, end, kind, payload
        start = end


def recover(path: str) -> list[list[bytes]]:
    try:
        data = Path(path).read_bytes()
    except FileNotFoundError:
        data = b""
    if MAGIC.startswith(data):
        Path(path).write_bytes(MAGIC)
        return []
    if not data.startswith(MAGIC):
        raise CorruptJournal(0)
    committed = []
    current: list[bytes] | None = None
    keep = len(MAGIC)
    for start, end, kind, payload in _records(data):
        match kind, payload, current:
            case b"B", b"", None:
                current = []
            case b"D", _, list():
                current.append(payload)
            case b"C" | b"A", b"", list():
                if kind == b"C":
                    committed.append(current)
                current, keep = None, end
            case _:
                raise CorruptJournal(start)
    os.truncate(path, keep)
    return committed
