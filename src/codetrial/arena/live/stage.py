"""Runs voters' programs. The sandbox and the preview origin start when first needed."""

import contextlib
import logging
import threading
from collections.abc import Callable, Iterator

from codetrial.arena.live.limits import Rate, Refusal
from codetrial.arena.live.settings import ArenaSettings
from codetrial.arena.previews.manager import Previews, TooManyPreviews
from codetrial.arena.previews.programs import Output, Preview, Program
from codetrial.arena.previews.settings import Settings
from codetrial.arena.votes import Evidence
from codetrial.core.errors import SandboxError
from codetrial.engine.observing import UNISOLATED
from codetrial.graders.proof import open_sandbox

Place = tuple[str, str]
"""One side of one battle. It shows one preview at a time."""
_log = logging.getLogger(__name__)


class Stage:
    def __init__(self, arena: ArenaSettings, settings: Settings) -> None:
        self._arena, self._settings = arena, settings
        self._rate = Rate(arena.runs_per_minute, "runs")
        self._starting, self._lock = threading.Lock(), threading.Lock()
        self._stack = contextlib.ExitStack()
        self._previews: Previews | None = None
        self._shown: dict[str, dict[Place, str]] = {}
        """By voter and then place, oldest first: a preview's id."""
        self._opening: list[str] = []

    def previews(self) -> Previews:
        with self._starting:
            if self._previews is None:
                with contextlib.ExitStack() as stack:
                    sandbox = stack.enter_context(open_sandbox(self._arena.sandbox))
                    self._previews = stack.enter_context(Previews(sandbox, self._settings))
                    self._stack = stack.pop_all()
                if sandbox.level == "none":
                    _log.warning("codetrial: %s", UNISOLATED)
            return self._previews

    def show(self, voter: str, place: Place, program: Program, hostname: str | None) -> Preview:
        self._rate.take(voter)
        previews = self.previews()
        with self._room(voter, place):
            try:
                preview = previews.open(program, hostname)
            except TooManyPreviews as error:
                raise Refusal(429, str(error), 10) from None
            with self._lock:
                shown = self._shown.setdefault(voter, {})
                replaced = [shown.pop(place)] if place in shown else []
                shown[place] = preview.id
        self._end(replaced)
        return preview

    def clear(self, voter: str, is_over: Callable[[str], object]) -> None:
        """Ends the voter's previews in battles that are over."""
        with self._lock:
            shown = self._shown.get(voter, {})
            old = [shown.pop(place) for place in list(shown) if is_over(place[0])]
        self._end(old)

    def close(self) -> None:
        self._stack.close()

    @contextlib.contextmanager
    def _room(self, voter: str, place: Place) -> Iterator[None]:
        """The voter's oldest previews make way for a new one."""
        most, previews = self._arena.previews_per_voter, self.previews()
        with self._lock:
            opening = self._opening.count(voter) + 1
            if opening > most:
                raise Refusal(429, f"{most} of your programs are starting. Wait for them.", 5)
            self._opening.append(voter)
            # Those that were ended for being idle are forgotten here.
            self._shown = {
                who: shown
                for who, shown in self._shown.items()
                if any(map(previews.is_open, shown.values()))
            }
            shown = self._shown.get(voter, {})
            old = [shown.pop(place)] if place in shown else []
            old += [shown.pop(each) for each in list(shown)[: max(0, len(shown) + opening - most)]]
        try:
            self._end(old)
            yield
        finally:
            with self._lock:
                self._opening.remove(voter)

    def _end(self, ids: list[str]) -> None:
        for preview in ids:
            # A worker that has died has nothing left to stop.
            with contextlib.suppress(SandboxError):
                self.previews().close(preview)


def evidence_of(preview: Preview) -> Evidence | None:
    """None where there was something to look at: we have no picture, so a judge must run it."""
    output = preview.output or Output()
    if output.figures or not (preview.output or preview.problem):
        return None
    notes = (f"Environment: {preview.environment or 'none'}.", preview.problem, *preview.notes)
    return Evidence(
        output=output.stdout,
        errors=output.stderr,
        exit_status=output.exit_status,
        failed=bool(preview.problem),
        note="\n".join(filter(None, notes)),
    )
