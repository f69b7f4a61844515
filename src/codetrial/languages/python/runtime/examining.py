"""What all examiners share: reaching the answer, and the report."""

from __future__ import annotations

import json
import random
import socket
from collections.abc import Callable, Sequence
from typing import Any

from .link import errors
from .link.calls import shorten
from .link.handles import mark_named
from .link.link import Link, LinkClosed

_MOST_JOBS = 500


class Outcome(BaseException):
    """Ends an examination. `closed` means that the candidate's process is gone."""

    def __init__(self, status: str, detail: str = "", **more: Any) -> None:
        self.fields = {"status": status, "detail": detail, **more}


class _History:
    """What has happened in this process."""

    jobs = 0
    marked = False
    open: list[Link] = []


def mark_used() -> None:
    """Something ran here that could have changed what the next job finds."""
    _History.marked = True


def is_as_new() -> bool:
    """Whether this process can examine another answer. It has then handled only plain data."""
    return not _History.marked and _History.jobs < _MOST_JOBS


def report(examine: Callable[[], None]) -> bytes:
    """Only an examination that returns is a pass."""
    # Some tests draw their inputs at random, and a verdict must be repeatable.
    random.seed(0)
    _History.jobs += 1
    try:
        examine()
        fields: dict[str, Any] = {"status": "pass"}
    except Outcome as outcome:
        fields = outcome.fields
    except LinkClosed:
        fields = {"status": "closed"}
    except MemoryError:
        fields = {"status": "memory", "detail": "the answer's result is too large to hold"}
    while _History.open:
        link = _History.open.pop()
        # The descriptor is the next job's too, so the socket must not close it when collected.
        link.connection.detach()
        _History.marked |= link.broken or link.objects.has_mirrors
    text = json.dumps(fields, ensure_ascii=False)
    return text.encode("utf-8", "replace")


class Examiner:
    def __init__(self, *, threads: bool = False, pipe: int | None = None) -> None:
        self.link = Link(guarded=True)
        self.link.connect()
        self.names: dict[int, str] = {}
        _History.open.append(self.link)
        _History.marked |= threads
        try:
            if threads:
                near, far = socket.socketpair()
                with far:
                    socket.send_fds(self.link.connection, [b"t"], [far.fileno()])
                self.link.accept_threads(near)
            elif pipe is not None:
                socket.send_fds(self.link.connection, [b"b"], [pipe])
            else:
                self.link.connection.send(b".")
        except ConnectionError:
            raise LinkClosed from None

    def load(self, names: Sequence[str], watched: list[str] | None = None) -> Any:
        """The named objects by name; with no names, the module."""
        try:
            module, found = self.link.request("load", tuple(names), watched)
            found = {name: found[name] for name in names if name in found}
        except BaseException as error:
            raise self.failure("loading the answer", error) from None
        if type(module) is str:
            raise Outcome("compile_error", shorten(module, 600))
        for name in names:
            if name not in found:
                raise Outcome("fail", f"the answer does not define {name}")
            mark_named(found[name])
            self.names[id(found[name])] = name
        return found if names else module

    def failure(self, doing: str, error: BaseException) -> Outcome:
        if self.link.broken and not isinstance(error, (MemoryError, RecursionError)):
            return Outcome("closed", doing)
        return raised(doing, error, self.link.places.get(id(error), ""))

    def last_call(self) -> str:
        return self.link.last_call.text(self.names) if self.link.last_call else ""


def describe_error(error: BaseException) -> str:
    message = shorten(errors.message_of(error))
    return shorten(type(error).__name__, 80) + (f": {message}" if message else "")


def raised(doing: str, error: BaseException, place: str) -> Outcome:
    status = "memory" if isinstance(error, MemoryError) else "fail"
    text = f"{doing} raised {describe_error(error)}{shorten(place)}"
    return Outcome(status, text, message=shorten(errors.message_of(error), 2000))
