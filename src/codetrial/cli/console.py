"""What every command shares: its options, its JSON, and its progress on standard error."""

import sys
import time
from argparse import Namespace
from typing import TYPE_CHECKING, Any, Self

import msgspec

from codetrial.core.options import Options, load_options
from codetrial.core.text import printable

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_LOG_SECONDS = 10
_BAR = 24


def given_options(arguments: Namespace) -> dict[str, Any]:
    given = {
        k: v
        for k, v in vars(arguments).items()
        if k in Options.__struct_fields__ and v not in (None, [])
    }
    return given | ({"prompts": dict(given["prompts"])} if "prompts" in given else {})


def options_from(arguments: Namespace) -> Options:
    return load_options(given_options(arguments))


def print_json(value: object) -> None:
    import json

    # In ASCII, so that a model's control characters stay escaped in a terminal.
    print(json.dumps(msgspec.to_builtins(value)))


class Reporter:
    """A bar on a terminal; in a log, a line now and then."""

    def __init__(self) -> None:
        self.run: str | None = None
        self._bar: Progress | None = None
        self._stages: dict[str, TaskID] = {}
        self._logged = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def started(self, run: str) -> None:
        self.run = run
        print(f"Run {run}", file=sys.stderr)

    def warn(self, text: str) -> None:
        print(f"Warning: {printable(text)}", file=sys.stderr)

    def progress(self, stage: str, done: int, total: int) -> None:
        if sys.stderr.isatty():
            bar = self._bar = self._bar or _start_bar()
            if stage not in self._stages:
                self._stages[stage] = bar.add_task(stage)
            bar.update(self._stages[stage], completed=done, total=total)
        elif time.monotonic() - self._logged >= _LOG_SECONDS:
            self._logged = time.monotonic()
            filled = "#" * (_BAR * done // max(total, 1))
            print(f"{stage} [{filled:-<{_BAR}}] {done}/{total}", file=sys.stderr)


def _start_bar() -> "Progress":
    from rich import progress
    from rich.console import Console

    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn())
    bar = progress.Progress(
        "{task.description}",
        *columns,
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=4,
    )
    bar.start()
    return bar
