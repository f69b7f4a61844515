"""Carries a preview's requests to its server in the sandbox, which has no network.

A message is two sizes, a header in JSON and a body. The header is an ASGI scope or event, with
the `id` of its exchange. Three types are our own: `warm` (waiting for the program), `ready`, and
`end` (of an exchange). All that comes from the sandbox is the program's word, and is checked.
"""

import asyncio
import contextlib
import itertools
import socket
import struct
import threading
from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from codetrial.core.limits import MEBIBYTE
from codetrial.core.records import Record

_SIZES = struct.Struct("!II")
_MESSAGE_BYTES = 64 * MEBIBYTE
_UNREAD_BYTES = 128 * MEBIBYTE
_OVERHEAD_BYTES = 1024
_HEADER_BYTES = 64 * 1024


class Header(Record):
    type: str
    id: int = 0
    status: int = 200
    headers: tuple[tuple[str, str], ...] = ()
    subprotocol: str | None = None
    text: bool = False


_END = (Header(type="end"), b"")


def _framed(header: dict[str, Any], body: bytes) -> bytes:
    head = msgspec.json.encode(header)
    return _SIZES.pack(len(head), len(body)) + head + body


class Exchange:
    """One request or WebSocket."""

    def __init__(self, tunnel: "Tunnel", number: int) -> None:
        self._tunnel = tunnel
        self._number = number
        self._loop = asyncio.get_running_loop()
        self._inbox: asyncio.Queue[tuple[Header, bytes]] = asyncio.Queue()
        self._received = self._read = 0

    @property
    def unread_bytes(self) -> int:
        return self._received - self._read

    async def send(self, header: dict[str, Any], body: bytes = b"") -> None:
        await self._tunnel.send_soon({**header, "id": self._number}, body)

    async def receive(self) -> tuple[Header, bytes]:
        header, body = await self._inbox.get()
        self._read += len(body) + _OVERHEAD_BYTES
        return header, body

    def deliver(self, header: Header, body: bytes) -> None:
        self._received += len(body) + _OVERHEAD_BYTES
        # The origin's loop may have ended.
        with contextlib.suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._inbox.put_nowait, (header, body))


class Tunnel:
    def __init__(self, connection: socket.socket, on_close: Callable[[], None]) -> None:
        self._connection = connection
        self._on_close = on_close
        self._numbers = itertools.count(1)
        self._exchanges: dict[int, Exchange] = {}
        self._sending = asyncio.Lock()
        self._changed = threading.Condition()
        self._heard: set[str] = set()
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def closed(self) -> bool:
        return "closed" in self._heard

    def wait_for(self, signal: str, seconds: float) -> bool:
        """For `warm` or `ready`. False where it closes first, or the time runs out."""
        with self._changed:
            self._changed.wait_for(lambda: signal in self._heard or self.closed, seconds)
            return signal in self._heard

    def send(self, header: dict[str, Any], body: bytes = b"") -> None:
        # The listener notices that the far end is gone.
        with contextlib.suppress(OSError):
            self._connection.sendall(_framed(header, body))

    async def send_soon(self, header: dict[str, Any], body: bytes) -> None:
        """Never blocks the loop, so a program that has stopped reading holds up only itself."""
        # Half a message would break all the later ones, so a cancelled caller does not stop it.
        await asyncio.shield(self._write(memoryview(_framed(header, body))))

    async def _write(self, data: memoryview) -> None:
        async with self._sending:
            while data and not self.closed:
                try:
                    data = data[self._connection.send(data, socket.MSG_DONTWAIT) :]
                except BlockingIOError:
                    await asyncio.sleep(0.002)
                except OSError:
                    return

    @contextlib.contextmanager
    def exchange(self) -> Iterator[Exchange]:
        number = next(self._numbers)
        exchange = self._exchanges[number] = Exchange(self, number)
        if self.closed:
            exchange.deliver(*_END)
        try:
            yield exchange
        finally:
            del self._exchanges[number]

    def _listen(self) -> None:
        with contextlib.suppress(
            OSError, ValueError, EOFError, RecursionError, msgspec.MsgspecError
        ):
            while True:
                self._dispatch(*self._read())
        self._note("closed")
        self._on_close()
        for exchange in list(self._exchanges.values()):
            exchange.deliver(*_END)

    def _read(self) -> tuple[Header, bytes]:
        head, body = _SIZES.unpack(self._exactly(_SIZES.size))
        if head > _HEADER_BYTES or body > _MESSAGE_BYTES:
            raise ValueError("the message is too large")
        return msgspec.json.decode(self._exactly(head), type=Header), self._exactly(body)

    def _exactly(self, size: int) -> bytes:
        data = bytearray()
        while len(data) < size:
            if not (chunk := self._connection.recv(size - len(data), socket.MSG_WAITALL)):
                raise EOFError
            data += chunk
        return bytes(data)

    def _dispatch(self, header: Header, body: bytes) -> None:
        if header.type in ("warm", "ready"):
            self._note(header.type)
        elif exchange := self._exchanges.get(header.id):
            if sum(each.unread_bytes for each in list(self._exchanges.values())) > _UNREAD_BYTES:
                raise ValueError("it sends more than its visitors read")
            exchange.deliver(header, body)

    def _note(self, signal: str) -> None:
        with self._changed:
            self._heard.add(signal)
            self._changed.notify_all()
