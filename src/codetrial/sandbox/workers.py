"""One worker, from the driver's side."""

import contextlib
import os
import socket
import subprocess
import threading
from typing import Any

import msgspec

from codetrial.core.errors import SandboxError
from codetrial.sandbox.jobs import Execution, Program
from codetrial.sandbox.launching import launch
from codetrial.sandbox.worker import frames


def describe(program: Program) -> dict[str, Any]:
    limits = msgspec.structs.asdict(program.limits)
    limits["wall_seconds"] = program.limits.backstop_seconds
    return {"runner": program.runner, "payload": program.payload, "limits": limits}


class Worker:
    """A process that answers frames, and ends when its input closes: after kill -9 too."""

    def __init__(self, process: subprocess.Popen[bytes], into: int, out_of: int) -> None:
        self._process = process
        self._into, self._out_of = into, out_of

    def run(self, programs: dict[str, Any]) -> dict[str, Execution]:
        self._send(programs)
        return self._receive()

    def stop(self) -> None:
        """Safe from another thread, whose job then ends with SandboxError."""
        raise NotImplementedError

    def close(self) -> None:
        self.stop()
        with self._process:
            pass

    def _last_words(self) -> bytes:
        raise NotImplementedError

    def _receive(self) -> dict[str, Execution]:
        try:
            answer = frames.receive(self._out_of)
        except (EOFError, ConnectionError):
            said = self._last_words().decode(errors="replace").strip()
            raise SandboxError(said.rpartition("\n")[2] or "a worker died") from None
        if "error" in answer:
            raise SandboxError(answer["error"])
        return {role: Execution(**fields) for role, fields in answer.items()}

    def _send(self, message: object) -> None:
        # A worker that is gone has left its reason in its output.
        with contextlib.suppress(ConnectionError):
            frames.send(self._into, message)


class LocalWorker(Worker):
    def __init__(self, config: dict[str, Any]) -> None:
        launched = launch(config["python"], config["runtimes"], config["preload"])
        self._connection = launched.connection
        super().__init__(launched.process, self._connection.fileno(), self._connection.fileno())
        self._send(config)

    def serve(self, program: Program) -> socket.socket:
        near, far = socket.socketpair()
        self._send({"candidate": describe(program) | {"service": True}})
        with far, contextlib.suppress(ConnectionError):
            socket.send_fds(self._connection, [b"."], [far.fileno()])
        return near

    def end_service(self) -> Execution:
        with contextlib.suppress(ConnectionError):
            self._connection.send(b".")
        return self._receive()["candidate"]

    def stop(self) -> None:
        # Closing would not do: a fork of this process may hold a copy.
        with contextlib.suppress(OSError):
            self._connection.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        super().close()
        self._connection.close()

    def _last_words(self) -> bytes:
        assert self._process.stderr
        os.set_blocking(self._process.stderr.fileno(), False)
        return self._process.stderr.read() or b""


class LocalService:
    def __init__(self, worker: LocalWorker, program: Program) -> None:
        self._worker = worker
        self._lock = threading.Lock()
        self._execution: Execution | None = None
        self._stopped = False
        self.connection = worker.serve(program)

    def stop(self) -> Execution:
        with self._lock:
            if not self._stopped:
                self._stopped = True
                with contextlib.closing(self._worker), self.connection:
                    self._execution = self._worker.end_service()
        if self._execution is None:
            raise SandboxError("a worker died")
        return self._execution
