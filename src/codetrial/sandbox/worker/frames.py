"""Messages between our own processes. No candidate ever holds one of these descriptors."""

from __future__ import annotations

import marshal
import os
import socket
import struct
from typing import Any

# Not socket.send_fds: beside a fresh fork, each object that is touched costs a copy of a page.
# A driver on Windows imports this too, and passes no descriptors.
_LEVEL, _RIGHTS = socket.SOL_SOCKET, getattr(socket, "SCM_RIGHTS", 0)
_MOST_DESCRIPTORS = 8
_LISTS = [struct.Struct(f"{count}i") for count in range(_MOST_DESCRIPTORS + 1)]
_ROOM = 16 + _LISTS[-1].size


def write_all(descriptor: int, data: bytes) -> None:
    written = os.write(descriptor, data) if data else 0
    while written < len(data):
        written += os.write(descriptor, memoryview(data)[written:])


def read_all(descriptor: int) -> bytes:
    parts = []
    while part := os.read(descriptor, 1 << 16):
        parts.append(part)
    return b"".join(parts)


def send(descriptor: int, message: Any) -> None:
    data = marshal.dumps(message, 4)
    write_all(descriptor, len(data).to_bytes(8, "little") + data)


def receive(descriptor: int) -> Any:
    """Raises EOFError once the other side is gone."""
    size = int.from_bytes(_read(descriptor, 8), "little")
    return marshal.loads(_read(descriptor, size))


def _read(descriptor: int, size: int) -> bytes:
    parts = []
    while size:
        part = os.read(descriptor, min(size, 1 << 20))
        if not part:
            raise EOFError
        parts.append(part)
        size -= len(part)
    return b"".join(parts)


def send_packet(
    connection: socket.socket, message: Any, descriptors: list[int] | None = None
) -> None:
    if descriptors:
        passed = _LISTS[len(descriptors)].pack(*descriptors)
        connection.sendmsg([marshal.dumps(message)], [(_LEVEL, _RIGHTS, passed)])
    else:
        connection.send(marshal.dumps(message))


def receive_packet(connection: socket.socket) -> tuple[Any, list[int]]:
    data, descriptors = receive_packed(connection)
    return marshal.loads(data), descriptors


def receive_packed(connection: socket.socket) -> tuple[bytes, list[int]]:
    data, passed, _, _ = connection.recvmsg(1 << 13, _ROOM)
    if not data:
        raise EOFError
    packed = passed[0][2] if passed else b""
    return data, [*_LISTS[len(packed) // 4].unpack(packed)]
