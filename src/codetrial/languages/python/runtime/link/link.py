"""The two-way, re-entrant link between the examiner and the candidate.

Each thread that asks has a socket of its own, and a partner thread on the other side. While it
waits for an answer it serves the partner's requests, so callbacks nest as in one process.
"""

from __future__ import annotations

import _thread
import json
import os
import select
import socket
from collections.abc import Callable
from typing import Any

from . import codec, operations
from .calls import Call
from .memo import Memo
from .objects import ObjectTable

LINK = 4
_UNIX, _STREAM = int(socket.AF_UNIX), int(socket.SOCK_STREAM)
_ALONE, _SHARED, _SHARED_AFRESH = range(3)
"""Which memo an exchange uses: one of its own, or the line's, which may be emptied first."""
_SHARING = frozenset({"call", "get", "set", "special", "copy", "sync"})
# Each message looks through all that is shared. Past the first cost, the second is its allowance.
_CHEAP, _ALLOWANCE = 4000, 200_000
_GLANCE_SECONDS = 0.03
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode
_decode = json.JSONDecoder().raw_decode


class LinkClosed(BaseException):
    """Not an Exception, so that no test mistakes it for an error that it expects."""


class Line:
    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.process = os.getpid()
        self.memo = Memo()
        self.depth = 0
        """Exchanges that are open."""
        self.apart = 0
        """Reasons that the memo must not change now, such as a message that is half read."""
        self.stale = False
        self.overdrawn = 0

    def wait(self, meanwhile: Callable[[], None]) -> None:
        while not select.select([self.connection], [], [], _GLANCE_SECONDS)[0]:
            meanwhile()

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
    connection: socket.socket

    def __init__(self, *, guarded: bool) -> None:
        self.objects = ObjectTable(self, guarded)
        self.operations: dict[str, Callable[..., Any]] = operations.table(guarded)
        self.operations["describe"] = self.objects.describe
        self.broken = False
        self.lasting = False
        """While it is set, what crosses is spared by `forget_shared`, if it is small."""
        self.last_call: Call | None = None
        self.places: dict[int, str] = {}
        """Where in the answer each of their exceptions was raised."""
        self.place_of: Callable[[BaseException], str] = lambda _: ""
        self.outgoing: Callable[[], Any] = lambda: None
        self.incoming: Callable[[Any], None] = lambda _: None
        """Together, these two carry what goes on around the calls, such as printing."""
        self._local = _thread._local()
        self._local.line = None
        self._door: socket.socket | None = None

    def connect(self, descriptor: int = LINK, line: type[Line] = Line) -> None:
        self.connection = socket.socket(_UNIX, _STREAM, 0, descriptor)
        self._local.line = line(self.connection)

    def accept_threads(self, door: socket.socket) -> None:
        """`door` carries a new socket for each further thread that asks."""
        self._door = door
        _thread.start_new_thread(self._accept, (door,))

    def call(self, target: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        call = self.last_call = Call(target, arguments, keywords)
        try:
            call.finish(self._exchange(("call", target, arguments, tuple(keywords.items())), call))
        except BaseException as error:
            call.error = error
            raise
        finally:
            # A callback may have made calls of its own meanwhile.
            self.last_call = call
        return call.result

    def request(self, *request: Any, meanwhile: Callable[[], None] | None = None) -> Any:
        """`meanwhile` is called now and then while they are silent. It must not use the link."""
        return self._exchange(request, None, meanwhile)

    def serve(self) -> None:
        """Answers requests until the other side is gone."""
        try:
            while True:
                self.answer_one()
        except (EOFError, OSError, LinkClosed):
            pass

    def answer_one(self) -> None:
        line = self._line()
        self._answer(line, line.receive())

    def forget_shared(self) -> None:
        """From the next call on, only the lasting values are kept in step."""
        self._line().stale = True

    def _exchange(
        self,
        request: tuple[Any, ...],
        call: Call | None,
        meanwhile: Callable[[], None] | None = None,
    ) -> Any:
        line = self._line()
        mode = self._mode(line, request[0])
        kept = line.memo.worth_keeping() if mode == _SHARED_AFRESH else None
        memo = Memo() if mode == _ALONE else line.memo if kept is None else line.memo.only(kept)
        known, cost = len(memo.values), memo.cost
        tokens, _ = self._write(line, memo, (self.outgoing(), *request), settle=mode != _ALONE)
        if mode == _SHARED_AFRESH:
            line.memo, line.stale, line.overdrawn = memo, False, 0
        line.depth += 1
        try:
            if self.broken:
                raise EOFError
            line.send(["ask", tokens, mode, kept])
            if meanwhile:
                line.wait(meanwhile)
            while (message := line.receive())[0] == "ask":
                self._answer(line, message)
            outcome, tokens, changes_arguments = message
            if call and changes_arguments:
                call.keep_text()
            around, value, place = self._read(line, memo, tokens, settle=mode != _ALONE)
            if outcome == "raise" and not issubclass(type(value), BaseException):
                raise ValueError("not an exception")
        except (MemoryError, RecursionError):
            self.broken = True
            raise
        except Exception as error:
            self.broken = True
            raise LinkClosed from error
        finally:
            line.depth -= 1
        if self.lasting:
            memo.mark_lasting(known, cost)
        if around:
            self.incoming(around)
        if outcome == "raise":
            self.places[id(value)] = str(place)
            raise value
        return value

    def _mode(self, line: Line, operation: str) -> int:
        """Only tests that may keep objects, and so have a door for threads, share between calls."""
        if self._door is None or line.apart or operation not in _SHARING:
            return _ALONE
        line.overdrawn += line.memo.cost if line.memo.cost > _CHEAP else 0
        if line.stale or line.overdrawn > _ALLOWANCE:
            return _ALONE if line.depth else _SHARED_AFRESH
        return _SHARED

    def _answer(self, line: Line, message: list[Any]) -> None:
        if message[2] == _SHARED_AFRESH:
            line.memo, line.overdrawn = line.memo.only(message[3]), 0
        memo = Memo() if message[2] == _ALONE else line.memo
        line.depth += 1
        # They may be half way through a message, so our own requests meanwhile stay apart too.
        line.apart += message[2] == _ALONE
        around, operation, *operands = self._read(line, memo, message[1], settle=True)
        settle = message[2] != _ALONE
        try:
            if around:
                self.incoming(around)
            value = self.operations[operation](*operands)
            reply = [
                "return",
                *self._write(line, memo, (self.outgoing(), value, ""), settle=settle),
            ]
        except LinkClosed:
            raise
        except BaseException as error:
            place = self.place_of(error)
            # Its frames may hold the very memory that ran out.
            error.__traceback__ = None if isinstance(error, MemoryError) else error.__traceback__
            reply = [
                "raise",
                *self._write(line, memo, (self.outgoing(), error, place), settle=settle),
            ]
        finally:
            line.depth -= 1
            line.apart -= message[2] == _ALONE
        if os.getpid() != line.process:
            os._exit(0)  # A fork that returned from the call, beside its parent.
        line.send(reply)

    def _write(self, line: Line, memo: Memo, value: Any, *, settle: bool) -> tuple[list[Any], bool]:
        """Also says whether any shared value has changed."""
        writer, known = codec.Writer(self.objects, memo), len(memo.values)
        line.apart += 1
        try:
            changed = memo.changed()
            for index in changed:
                writer.write_change(index)
            writer.write(value)
            if settle:
                memo.settle()
        except BaseException:
            memo.forget_from(known)
            raise
        finally:
            line.apart -= 1
        return writer.tokens, bool(changed)

    def _read(self, line: Line, memo: Memo, tokens: list[Any], *, settle: bool) -> Any:
        line.apart += 1
        try:
            value = codec.read(tokens, self.objects, memo)[-1]
            if settle:
                memo.settle()
        finally:
            line.apart -= 1
        return value

    def _line(self) -> Line:
        line: Line | None = getattr(self._local, "line", None)
        if line is None or line.process != os.getpid():
            if self._door is None:
                raise RuntimeError("these tests do not expect calls from other threads")
            near, far = socket.socketpair()
            with far:
                socket.send_fds(self._door, [b"."], [far.fileno()])
            line = self._local.line = Line(near)
        return line

    def _accept(self, door: socket.socket) -> None:
        while descriptors := socket.recv_fds(door, 1, 1)[1]:
            _thread.start_new_thread(self._partner, (descriptors[0],))

    def _partner(self, descriptor: int) -> None:
        with socket.socket(_UNIX, _STREAM, 0, descriptor) as connection:
            self._local.line = Line(connection)
            self.serve()
