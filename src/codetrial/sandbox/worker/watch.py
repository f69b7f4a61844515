"""One running program, as the supervisor sees it: its streams, what it uses, and its limits."""

from __future__ import annotations

import os
import select
import socket
from typing import TYPE_CHECKING, Any

from . import frames, processes
from .isolation import Isolation

if TYPE_CHECKING:
    from .guard import Guard

_REPORT_BYTES = 256 << 20


class Seat:
    """A fork server, from outside."""

    def __init__(self, connection: socket.socket, family: processes.Family) -> None:
        self.connection = connection
        self.family = family
        self.guard: Guard | None = None
        self.earlier_cpu_seconds = 0.0
        """What a program that has stayed on used for its earlier jobs."""


class Stream:
    """Keeps the start of what a program writes, and drops the rest so that it never blocks."""

    def __init__(self, descriptor: int, most: int) -> None:
        self.descriptor = descriptor
        self.data = bytearray()
        self.overflowed = False
        self._most = most

    def read(self) -> bool:
        """False at the end."""
        try:
            chunk = os.read(self.descriptor, 1 << 16)
        except (ConnectionError, BlockingIOError):
            return False
        room = self._most - len(self.data)
        self.data += chunk[:room]
        self.overflowed |= len(chunk) > room
        return bool(chunk)


class Watch:
    def __init__(self, seat: Seat, program: dict[str, Any], nothing: int, link: int | None) -> None:
        self.seat = seat
        self.limits = program["limits"]
        self.limit_hit: str | None = None
        self.ended: tuple[int | None, float, int] | None = None
        self.cpu_seconds = 0.0
        self._memory_bytes = 0
        self._unsent = memoryview(program["payload"])
        self.channel, far_channel = socket.socketpair()
        self.channel.setblocking(False)
        self.report = Stream(self.channel.fileno(), _REPORT_BYTES)
        self.outputs: list[Stream] = []
        written = []
        if self.limits["output_bytes"]:
            for _ in ("stdout", "stderr"):
                near, far = os.pipe()
                os.set_blocking(near, False)
                # A program may run as another user, and open its output again as /dev/stdout.
                os.fchmod(far, 0o622)
                self.outputs.append(Stream(near, self.limits["output_bytes"]))
                written.append(far)
        if seat.guard:
            seat.guard.processes_allowed = self.limits["processes"]
        descriptors = [nothing, *(written or (nothing, nothing)), far_channel.fileno()]
        if link is not None:
            descriptors.append(link)
        self.feed()
        frames.send_packet(seat.connection, (program["runner"], self.limits), descriptors)
        far_channel.close()
        for far in written:
            os.close(far)

    @property
    def channel_events(self) -> int:
        return select.POLLIN | select.POLLOUT if self._unsent else select.POLLIN

    def feed(self) -> None:
        try:
            self._unsent = self._unsent[self.channel.send(self._unsent) :]
            if not self._unsent:
                self.channel.shutdown(socket.SHUT_WR)
        except BlockingIOError:
            pass
        except OSError:
            self._unsent = memoryview(b"")

    def hear_server(self) -> None:
        message, _ = frames.receive_packet(self.seat.connection)
        if message[0] == "broken":
            raise OSError(message[1])
        if message[0] == "ended":
            status, cpu_seconds, memory_bytes, stays = message[1:]
            self.ended = status, cpu_seconds - self.seat.earlier_cpu_seconds, memory_bytes
            self.seat.earlier_cpu_seconds = cpu_seconds if stays else 0.0
        elif message[0] == "replaced":
            self.seat.earlier_cpu_seconds = 0.0
        elif self.seat.guard:
            # Else a chain of processes, each starting the next, could outrun the kill.
            self.seat.guard.processes_allowed = 0

    def stop(self, limit: str | None = None) -> None:
        if self.ended is None:
            self.limit_hit = self.limit_hit or limit
            frames.send_packet(self.seat.connection, None)

    def measure(self, isolation: Isolation) -> bool:
        """Stops the program where it is past a limit. Returns whether it wants a core."""
        members = [processes.with_threads(process) for process in self.seat.family.members()]
        used = sum(p.cpu_seconds for p in members) - self.seat.earlier_cpu_seconds
        self.cpu_seconds = max(self.cpu_seconds, used)
        memory = sum(process.memory_bytes for process in members)
        if memory > self.limits["memory_bytes"] and len(members) > 1:
            memory = sum(map(processes.proportional_memory, members))
        self._memory_bytes = max(self._memory_bytes, memory)
        if self.cpu_seconds > self.limits["cpu_seconds"]:
            self.stop("cpu")
        elif memory > self.limits["memory_bytes"]:
            self.stop("memory")
        elif sum(process.threads for process in members) > 2 * self.limits["processes"] + 8:
            self.stop("processes")
        elif isolation.disk_used([p.id for p in members]) > self.limits["disk_bytes"]:
            self.stop("disk")
        return not members or any(process.running for process in members)

    def finish(self, wall_seconds: float) -> dict[str, Any]:
        assert self.ended is not None
        status, cpu_seconds, memory_bytes = self.ended
        for stream in (self.report, *self.outputs):
            while stream.read():
                pass
        self.channel.close()
        for stream in self.outputs:
            os.close(stream.descriptor)
        stdout, stderr = (
            (bytes(stream.data) for stream in self.outputs) if self.outputs else (b"", b"")
        )
        if self.limit_hit is None and cpu_seconds > self.limits["cpu_seconds"]:
            self.limit_hit = "cpu"
        # Where the kernel allows more, a peak can fall between two looks.
        if self.limits["unused_bytes"] and memory_bytes > self.limits["memory_bytes"]:
            self.limit_hit = self.limit_hit or "memory"
        return {
            "exit_status": status,
            "cpu_seconds": max(cpu_seconds, self.cpu_seconds),
            "wall_seconds": wall_seconds,
            "memory_bytes": max(memory_bytes, self._memory_bytes),
            "stdout": stdout,
            "stderr": stderr,
            "output_dropped": any(stream.overflowed for stream in self.outputs),
            "report": bytes(self.report.data),
            "limit_hit": self.limit_hit,
        }
