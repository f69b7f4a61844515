"""Messages between our own processes. No candidate ever holds one of these descriptors."""

from __future__ import annotations

import marshal
import os
import socket
from typing import Any


def write_all(descriptor: int, data: bytes) -> None:
    view = memoryview(data)
    while view:
        view = view[os.write(descriptor, view) :]


def read_all(descriptor: int) -> bytes:
    return b"".join(iter(lambda: os.read(descriptor, 1 << 16), b""))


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
        socket.send_fds(connection, [marshal.dumps(message)], descriptors)
    else:
        connection.send(marshal.dumps(message))


def receive_packet(connection: socket.socket) -> tuple[Any, list[int]]:
    data, descriptors, _, _ = socket.recv_fds(connection, 1 << 13, 8)
    if not data:
        raise EOFError
    return marshal.loads(data), descriptors
