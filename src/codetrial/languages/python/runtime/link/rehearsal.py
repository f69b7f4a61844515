"""Runs the link's usual paths in a fork server, so that no fork has to warm them up again.

Python specialises code and fills its caches as it runs. In a fork, each such write copies a page.
"""

from __future__ import annotations

import socket
from typing import Any

from .link import Line, Link

_ROUNDS = 8


class _Answered(Line):
    """Needs no thread for the other side: a fork would inherit that one's stack and heap."""

    other: Link

    def send(self, message: list[Any]) -> None:
        super().send(message)
        self.other.answer_one()


def _echo(*arguments: Any) -> Any:
    return arguments


def rehearse() -> None:
    for _ in range(_ROUNDS):
        near, far = socket.socketpair()
        asking, answering = Link(guarded=True), Link(guarded=False)
        asking.connect(near.detach(), _Answered)
        answering.connect(far.detach())
        _Answered.other = answering
        answering.operations["load"] = lambda *_: (None, {"echo": _echo})
        with asking.connection, answering.connection:
            asking.request("load", ("echo",), None)[1]["echo"]([1, 0.5], "text", {"key": None})
