"""The runner on the candidate's side: loads the answer, and does what the examiner asks."""

from __future__ import annotations

import marshal
import os
import socket
import sys
from importlib import import_module
from typing import Any

from .batches import Batches
from .endless.alarm import set_alarm
from .link.link import Link
from .link.rehearsal import rehearse
from .link.surroundings import CandidateSide
from .loading import Answer, DoesNotCompile

_CHANNEL = 3
_ROOM = socket.CMSG_LEN(4)
# Once, in the fork server, and not again in each fork.
rehearse()
_LINK = Link(guarded=False)


def main(payload: bytes, private: str) -> bytes:
    os.close(_CHANNEL)
    files, main_file, inputs = marshal.loads(payload)
    answer = Answer(files, main_file)
    set_alarm(files, answer.folder)
    link = _LINK
    link.connect()
    # The examiner's first byte brings the descriptors that its kind of test needs.
    purpose, passed, _, _ = link.connection.recvmsg(1, _ROOM)
    if purpose == b"t":
        link.accept_threads(socket.socket(fileno=_descriptor(passed)))
    elif purpose == b"b":
        link.operations.update(Batches(inputs, _descriptor(passed)).operations())

    def load(names: tuple[str, ...], watched: list[str] | None) -> tuple[Any, dict[str, Any]]:
        if watched is not None:
            side = CandidateSide(watched)
            link.outgoing, link.incoming = side.outgoing, side.incoming
        try:
            module = answer.load()
        except DoesNotCompile as error:
            return str(error), {}
        return None if names else module, answer.find(names)

    link.operations.update(load=load, names=answer.find, module=import_module)
    link.place_of = answer.place_of
    link.serve()
    os._exit(0)


def _descriptor(passed: list[tuple[int, int, bytes]]) -> int:
    return int.from_bytes(passed[0][2], sys.byteorder)
