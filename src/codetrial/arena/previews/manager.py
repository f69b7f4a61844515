"""Opens and closes previews."""

import contextlib
import secrets
import threading
import time
from collections import Counter
from collections.abc import Iterator
from typing import Self

from msgspec.structs import replace

from codetrial.arena.previews.allowed import AllowList
from codetrial.arena.previews.interpreter import interpret
from codetrial.arena.previews.origin import Entry, Origin
from codetrial.arena.previews.outputs import output_site, problem_site
from codetrial.arena.previews.pages import Builder, Unusable
from codetrial.arena.previews.programs import (
    INTERPRETED,
    LANGUAGES,
    SERVED,
    Output,
    Preview,
    Program,
)
from codetrial.arena.previews.servers import Spares
from codetrial.arena.previews.settings import Settings
from codetrial.arena.previews.sites import page, script
from codetrial.core.errors import CodetrialError, SandboxError
from codetrial.sandbox.jobs import Sandbox

_MOST_NAMED = 8
_NO_INPUT = "The program asked for input. It gets none here, as its model was told."


class TooManyPreviews(CodetrialError):
    exit_status = 3


class Previews:
    """Safe from many threads. It serves the preview origin itself, on a port of its own."""

    def __init__(self, sandbox: Sandbox, settings: Settings | None = None) -> None:
        self.settings = settings = settings or Settings()
        self._sandbox = sandbox
        self._allowed = AllowList(settings)
        self._spares = Spares(sandbox, settings)
        self._lock = threading.Lock()
        self._entries: dict[str, Entry] = {}
        self._opening: Counter[bool] = Counter()
        self._closing = threading.Event()
        self._origin = Origin(self._entries, self._allowed, settings)
        self._sweeper = threading.Thread(target=self._sweep, daemon=True)
        self._sweeper.start()

    def origin(self, hostname: str | None = None) -> str:
        """For a page's `frame-src`. `hostname` is the name that the visitor's browser used."""
        return self._origin.address(hostname)

    def open(self, program: Program, hostname: str | None = None) -> Preview:
        """Blocks until it is ready, which takes longer the first time that a package is needed.

        Raises TooManyPreviews, and SandboxError for a fault of ours.
        """
        token = secrets.token_urlsafe(24)
        with self._place(served=program.environment in SERVED):
            entry = Entry()
            output, problem, refused = self._start(program, entry, f"/{token}/app/")
            if output:
                entry.site = output_site(output)
            elif problem:
                entry.site = problem_site(problem)
            entry.opened = entry.used = time.monotonic()
            with self._lock:
                self._entries[token] = entry
        if self._closing.is_set():
            self.close(token)
        left_out = f"Not on the allow list, so not installed: {', '.join(refused[:_MOST_NAMED])}."
        wanted_input = bool(output and "EOFError: EOF when reading a line" in output.stderr)
        return Preview(
            id=token,
            environment=program.environment,
            address=f"{self.origin(hostname)}/{token}/",
            output=output,
            problem=problem
            or (f"The program {output.ending}." if output and output.failed else ""),
            notes=(left_out,) * bool(refused) + (_NO_INPUT,) * wanted_input,
        )

    def is_open(self, preview_id: str) -> bool:
        return preview_id in self._entries

    def close(self, preview_id: str) -> Output | None:
        """What its server printed, if it had one. Closing twice is harmless."""
        with self._lock:
            entry = self._entries.pop(preview_id, None)
        return entry.server.stop() if entry and entry.server else None

    def shutdown(self) -> None:
        self._closing.set()
        self._sweeper.join()
        self._end(list(self._entries))
        self._spares.end(older_than=0)
        self._origin.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()

    def _start(
        self, program: Program, entry: Entry, base: str
    ) -> tuple[Output | None, str, list[str]]:
        """Fills the entry. Returns the output if it has ended, a problem, and refused packages."""
        environment = program.environment
        if environment is None or program.language not in LANGUAGES:
            return None, f"There is no environment for {program.language[:40]} code.", []
        if environment == "Interpreter" or environment in SERVED:
            if program.language not in INTERPRETED:
                return None, f"The interpreter does not run {program.language}.", []
            packages, refused = self._allowed.python(program.python_packages, environment)
            if environment == "Interpreter":
                return interpret(self._sandbox, program, packages, self.settings), "", refused
            return self._serve(program, entry, packages), "", refused
        builder = Builder(self._allowed, base)
        try:
            entry.site = builder.build(program)
        except Unusable as error:
            return None, f"What it imports cannot run in a browser: {error}", builder.refused
        return None, "", builder.refused

    def _serve(self, program: Program, entry: Entry, packages: tuple[str, ...]) -> Output | None:
        assert program.environment
        server = self._spares.take(program.environment, packages)
        ready = server.run(program)
        self._spares.replace(server)
        if not ready:
            ending = "broke its connection" if server.tunnel.closed else "showed nothing in time"
            output = server.stop()
            by_itself = output.failed or output.exit_status is not None
            return output if by_itself else replace(output, ending=ending, failed=True)
        entry.server = server
        if program.environment == "PyGame":
            canvas = '<canvas tabindex="0" aria-label="The game"></canvas>'
            entry.site = {"": page(canvas + script("game.js"), style="game.css")}
        return None

    @contextlib.contextmanager
    def _place(self, *, served: bool) -> Iterator[None]:
        """Holds a place under the caps while a preview opens."""
        with self._lock:
            running = self._opening[True] + sum(each.running for each in self._entries.values())
            if self._closing.is_set():
                raise SandboxError("previews have been shut down")
            if len(self._entries) + self._opening.total() >= self.settings.max_open:
                raise _too_many(self.settings.max_open, "previews are open")
            if served and running >= self.settings.max_servers:
                raise _too_many(self.settings.max_servers, "server programs are running")
            self._opening[served] += 1
        try:
            yield
        finally:
            with self._lock:
                self._opening[served] -= 1

    def _sweep(self) -> None:
        idle, life = self.settings.idle_seconds, self.settings.life_seconds
        while not self._closing.wait(min(idle / 4, life / 4, 2)):
            now = time.monotonic()
            with self._lock:
                entries = self._entries.items()
                old = [token for token, e in entries if now > min(e.used + idle, e.opened + life)]
            self._end(old)
            self._spares.end(older_than=idle)

    def _end(self, tokens: list[str]) -> None:
        for token in tokens:
            # A worker that has died has nothing left to stop.
            with contextlib.suppress(SandboxError):
                self.close(token)


def _too_many(most: int, what: str) -> TooManyPreviews:
    return TooManyPreviews(f"{most} {what}, which is the most allowed. Try again in a moment.")
