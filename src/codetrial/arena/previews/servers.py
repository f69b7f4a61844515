"""Programs that keep running in the sandbox while their preview is open."""

import contextlib
import json
import os
import threading
import time

from codetrial.arena.previews.interpreter import MAIN_FILE, python_files
from codetrial.arena.previews.outputs import output_of
from codetrial.arena.previews.programs import EnvironmentName, Output, Program
from codetrial.arena.previews.settings import Settings
from codetrial.arena.previews.tunnel import Tunnel
from codetrial.core.environments import Environment
from codetrial.core.errors import SandboxError
from codetrial.core.limits import MEBIBYTE, Limits, usable_cores
from codetrial.sandbox import jobs

_WARMING_SECONDS = 600


def slowness() -> float:
    """Stretches a limit on the clock, so that a busy machine is not held against a program."""
    return max(1.0, os.getloadavg()[0] / usable_cores()) if hasattr(os, "getloadavg") else 1.0


class Server:
    """Starts with its library imported, and is given its program later."""

    def __init__(
        self,
        sandbox: jobs.Sandbox,
        environment: EnvironmentName,
        packages: tuple[str, ...],
        settings: Settings,
    ) -> None:
        self.environment, self.packages = environment, packages
        self._settings = settings
        limits = Limits(
            cpu_seconds=settings.life_seconds / 2 + settings.run_seconds,
            # It also waits as a spare.
            wall_seconds=settings.life_seconds + settings.idle_seconds + _WARMING_SECONDS,
            memory_bytes=settings.memory * MEBIBYTE,
        )
        runner = "python.preview.game" if environment == "PyGame" else "python.preview.server"
        program = jobs.Program(runner=runner, payload=environment.encode(), limits=limits)
        self._service = sandbox.start(program, Environment(packages=packages))
        self.started = time.monotonic()
        self.tunnel = Tunnel(self._service.connection, self._reap)

    def run(self, program: Program) -> bool:
        """Whether it now serves. Where not, it has ended or is stuck, and `stop` says how."""
        if not self.tunnel.wait_for("warm", _WARMING_SECONDS):
            said = self.stop().stderr.strip().rpartition("\n")[2]
            raise SandboxError(f"{self.environment} does not start in the sandbox: {said}")
        self.tunnel.send({"main": MAIN_FILE}, json.dumps(python_files(program)).encode())
        return self.tunnel.wait_for("ready", 2 * self._settings.run_seconds * slowness())

    def stop(self) -> Output:
        return output_of(self._service.stop())

    def _reap(self) -> None:
        with contextlib.suppress(SandboxError):
            self._service.stop()


class Spares:
    """Importing Gradio takes seconds, so one process of each kind in use is started ahead."""

    def __init__(self, sandbox: jobs.Sandbox, settings: Settings) -> None:
        self._sandbox, self._settings = sandbox, settings
        self._lock = threading.Lock()
        self._waiting: dict[EnvironmentName, Server] = {}

    def take(self, environment: EnvironmentName, packages: tuple[str, ...]) -> Server:
        with self._lock:
            spare = self._waiting.get(environment)
            if spare and spare.packages == packages and not spare.tunnel.closed:
                return self._waiting.pop(environment)
        return Server(self._sandbox, environment, packages, self._settings)

    def replace(self, used: Server) -> None:
        if not self._settings.keep_warm:
            return
        # The next preview will say so, if no server can start.
        with contextlib.suppress(SandboxError):
            spare = Server(self._sandbox, used.environment, used.packages, self._settings)
            with self._lock:
                earlier = self._waiting.get(used.environment)
                self._waiting[used.environment] = spare
            if earlier:
                earlier.stop()

    def end(self, older_than: float) -> None:
        with self._lock:
            now = time.monotonic()
            old = [name for name, each in self._waiting.items() if now - each.started >= older_than]
            spares = [self._waiting.pop(name) for name in old]
        for spare in spares:
            with contextlib.suppress(SandboxError):
                spare.stop()
