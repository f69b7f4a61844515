"""The two-way, re-entrant link between the examiner and the candidate.

Each thread that asks has a socket of its own, and a partner thread on the other side. While it
waits for an answer it serves the partner's requests, so callbacks nest as in one process.
"""

from __future__ import annotations

import _thread
import json
import os
import socket
from collections.abc import Callable
from typing import Any

from . import codec, operations
from .calls import Call
from .objects import ObjectTable

LINK = 4
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode
_decode = json.JSONDecoder().raw_decode


class LinkClosed(BaseException):
    """Not an Exception, so that no test mistakes it for an error that it expects."""


class _Line:
    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.process = os.getpid()

    def send(self, message: list[Any]) -> None:
        data = _encode(message).encode("utf-8", "surrogatepass")
        self.connection.sendall(len(data).to_bytes(8, "little") + data)

    def receive(self) -> Any:
        # The two sides take turns, so one read never holds more than one message.
        data = self.connection.recv(1 << 14)
        if len(data) < 8:
            raise EOFError
        missing = int.from_bytes(data[:8], "little") + 8 - len(data)
        parts = [data[8:]]
        while missing > 0:
            parts.append(self.connection.recv(min(missing, 1 << 20)))
            if not parts[-1]:
                raise EOFError
            missing -= len(parts[-1])
        return _decode(b"".join(parts).decode("utf-8", "surrogatepass"))[0]


class Link:
    def __init__(self, *, guarded: bool, descriptor: int = LINK) -> None:
        self.objects = ObjectTable(self, guarded)
        self.operations: dict[str, Callable[..., Any]] = operations.table(guarded)
        self.operations["describe"] = self.objects.describe
        self.broken = False
        self.last_call: Call | None = None
        self.places: dict[int, str] = {}
        """Where in the answer each of their exceptions was raised."""
        self.place_of: Callable[[BaseException], str] = lambda _: ""
        self.outgoing: Callable[[], Any] = lambda: None
        self.incoming: Callable[[Any], None] = lambda _: None
        """Together, these two carry what goes on around the calls, such as printing."""
        self.connection = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM, 0, descriptor)
        self._local = _thread._local()
        self._local.line = _Line(self.connection)
        self._door: socket.socket | None = None

    def accept_threads(self, door: socket.socket) -> None:
        """`door` carries a new socket for each further thread that asks."""
        self._door = door
        _thread.start_new_thread(self._accept, (door,))

    def call(self, target: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        call = self.last_call = Call(target, arguments, keywords)
        try:
            call.finish(self._exchange(("call", target, arguments, keywords or None), call))
        except BaseException as error:
            call.error = error
            raise
        finally:
            # A callback may have made calls of its own meanwhile.
            self.last_call = call
        return call.result

    def request(self, *request: Any) -> Any:
        return self._exchange(request, None)

    def serve(self) -> None:
        """Answers requests until the other side is gone."""
        line = self._line()
        try:
            while True:
                self._answer(line, line.receive())
        except (EOFError, OSError, LinkClosed):
            pass

    def _exchange(self, request: tuple[Any, ...], call: Call | None) -> Any:
        memo = codec.Memo()
        writer = codec.Writer(self.objects, memo)
        writer.write((self.outgoing(), *request))
        try:
            if self.broken:
                raise EOFError
            line = self._line()
            line.send(["ask", writer.tokens])
            while (message := line.receive())[0] == "ask":
                self._answer(line, message)
            outcome, tokens, changes_arguments = message
            if call and changes_arguments:
                call.keep_text()
            around, value, place = codec.read(tokens, self.objects, memo)[-1]
            if outcome == "raise" and not issubclass(type(value), BaseException):
                raise ValueError("not an exception")
        except (MemoryError, RecursionError):
            self.broken = True
            raise
        except Exception as error:
            self.broken = True
            raise LinkClosed from error
        if around:
            self.incoming(around)
        if outcome == "raise":
            self.places[id(value)] = str(place)
            raise value
        return value

    def _answer(self, line: _Line, message: list[Any]) -> None:
        memo = codec.Memo()
        ((around, operation, *operands),) = codec.read(message[1], self.objects, memo)
        memo.snapshot()
        known = len(memo.values)
        try:
            if around:
                self.incoming(around)
            reply = self._reply("return", self.operations[operation](*operands), "", memo)
        except LinkClosed:
            raise
        except BaseException as error:
            memo.forget_from(known)
            place = self.place_of(error)
            # Its frames may hold the very memory that ran out.
            error.__traceback__ = None if isinstance(error, MemoryError) else error.__traceback__
            reply = self._reply("raise", error, place, memo)
        if os.getpid() != line.process:
            os._exit(0)  # A fork that returned from the call, beside its parent.
        line.send(reply)

    def _reply(self, outcome: str, value: Any, place: str, memo: codec.Memo) -> list[Any]:
        writer = codec.Writer(self.objects, memo)
        changed = memo.changed()
        for index in changed:
            writer.write_change(index)
        writer.write((self.outgoing(), value, place))
        return [outcome, writer.tokens, bool(changed)]

    def _line(self) -> _Line:
        line: _Line | None = getattr(self._local, "line", None)
        if line is None or line.process != os.getpid():
            if self._door is None:
                raise OSError("these tests do not expect calls from other threads")
            near, far = socket.socketpair()
            with far:
                socket.send_fds(self._door, [b"."], [far.fileno()])
            line = self._local.line = _Line(near)
        return line

    def _accept(self, door: socket.socket) -> None:
        while descriptors := socket.recv_fds(door, 1, 1)[1]:
            _thread.start_new_thread(self._partner, (descriptors[0],))

    def _partner(self, descriptor: int) -> None:
        with socket.socket(socket.AF_UNIX, socket.SOCK_STREAM, 0, descriptor) as connection:
            self._local.line = _Line(connection)
            self.serve()
