"""Runs a program from the arena as a script, and reports the figures that it made."""

from __future__ import annotations

import atexit
import contextlib
import importlib.abc
import importlib.util
import itertools
import json
import marshal
import os
import sys
import threading
import time
import traceback
import types
from collections.abc import Callable
from typing import Any

from ..ending import leave, run_as_main
from ..loading import write_files

_REPORT = 3
_ENDINGS = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".html")
_MOST_FIGURES = 12
_FIGURE_BYTES = 8 << 20
# An animation may never end, and drawing it counts against the program's time.
_FILM_FRAMES, _FILM_SECONDS, _FILM_PIXELS = 120, 5, 640


def main(payload: bytes, private: str) -> bytes:
    files, main_file = marshal.loads(payload)
    prepare()
    write_files(files, os.getcwd())
    gallery = _Gallery()
    status = run_script(main_file)
    # What the interpreter does at its exit, which a fork of the worker never reaches.
    threading._shutdown()  # type: ignore[attr-defined]
    gallery.save_open_figures()
    atexit._run_exitfuncs()
    with open(_REPORT, "wb", closefd=False) as report:
        report.write(_figures(files))
    leave(status)


def prepare() -> None:
    for descriptor, name in ((1, "stdout"), (2, "stderr")):
        # By the line, so that nothing is lost when the program is stopped.
        stream = open(descriptor, "w", 1, "utf-8", "backslashreplace", closefd=False)  # noqa: SIM115
        setattr(sys, name, stream)
    sys.dont_write_bytecode = True
    sys.path.append(os.getcwd())
    # The system's list of fonts is out of reach, and a complaint would look like the program's.
    write_files({".fonts.conf": "<fontconfig/>"}, os.getcwd())
    os.environ.update(
        FONTCONFIG_FILE=os.path.abspath(".fonts.conf"),
        MPLBACKEND="agg",
        MPLCONFIGDIR=os.path.abspath(".matplotlib"),
    )


def run_script(file: str) -> int:
    """Its exit status."""
    sys.modules["__main__"].__file__ = os.path.abspath(file)
    sys.argv = [file]
    with open(file, "rb") as source:
        return run_as_main(source.read(), file)


class _AfterImport(importlib.abc.MetaPathFinder):
    """Changes modules as they are imported. Importing them first would take seconds."""

    def __init__(self, changes: dict[str, Callable[[Any], None]]) -> None:
        self._changes = changes

    def find_spec(self, name: str, path: object = None, target: object = None) -> Any:
        change = self._changes.pop(name, None)
        spec: Any = change and importlib.util.find_spec(name)
        if change and spec:
            execute = spec.loader.exec_module

            def execute_and_change(module: types.ModuleType) -> None:
                execute(module)
                change(module)

            spec.loader.exec_module = execute_and_change
        return spec


class _Gallery:
    """Turns each way of showing a picture into saving it, once."""

    def __init__(self) -> None:
        self._folder = os.getcwd()
        self._numbers = itertools.count(1)
        changes = {
            "matplotlib": self._keep_backend,
            "matplotlib.animation": self._note_animations,
            "matplotlib.figure": self._note_saving,
            "matplotlib.pyplot": self._show_plots,
            "PIL.Image": self._show_images,
            "plotly.io": self._show_charts,
        }
        sys.meta_path.insert(0, _AfterImport(changes))

    def save_open_figures(self) -> None:
        pyplot = sys.modules.get("matplotlib.pyplot")
        for number in pyplot.get_fignums()[:_MOST_FIGURES] if pyplot else ():
            figure = pyplot.figure(number)  # type: ignore[union-attr]
            if not getattr(figure, "_is_on_show", False) and figure.get_children()[1:]:
                try:
                    if not (hasattr(figure, "_to_film") and _film(figure, self._name("gif"))):
                        figure.savefig(self._name("png"), bbox_inches="tight")
                except Exception:
                    traceback.print_exc(limit=0)

    def _name(self, ending: str) -> str:
        return os.path.join(self._folder, f"figure-{next(self._numbers)}.{ending}")

    def _keep_backend(self, matplotlib: Any) -> None:
        matplotlib.use = lambda *_, **__: None

    def _note_animations(self, module: Any) -> None:
        start = module.Animation.__init__

        def note(animation: Any, fig: Any, *arguments: Any, **options: Any) -> None:
            start(animation, fig, *arguments, **options)
            fig._to_film = animation

        module.Animation.__init__ = note

    def _note_saving(self, module: Any) -> None:
        save = module.Figure.savefig

        def savefig(figure: Any, file: Any, *arguments: Any, **options: Any) -> None:
            save(figure, file, *arguments, **options)
            named = isinstance(file, (str, os.PathLike))
            figure._is_on_show = named and str(file).lower().endswith(_ENDINGS)

        module.Figure.savefig = savefig
        module.Figure.show = lambda *_, **__: None

    def _show_plots(self, pyplot: Any) -> None:
        def show(*_: object, block: bool | None = None) -> None:
            if block is not False and not pyplot.isinteractive():
                self.save_open_figures()
                pyplot.close("all")

        pyplot.show = show

    def _show_images(self, module: Any) -> None:
        module.Image.show = lambda image, *_, **__: image.convert("RGBA").save(self._name("png"))

    def _show_charts(self, io: Any) -> None:
        io.show = lambda figure, *_, **__: io.write_html(figure, self._name("html"))


class _Filmed(Exception):
    pass


def _film(figure: Any, file: str) -> bool:
    """Saves the start of its animation, of which a still would often be empty axes."""
    animation, frames = figure._to_film, itertools.count(1)
    writer = sys.modules["matplotlib.animation"].PillowWriter(
        fps=min(1000 / max(getattr(animation, "_interval", 50), 1), 50)
    )
    grab, finish = writer.grab_frame, writer.finish
    deadline = time.process_time() + _FILM_SECONDS

    def grab_some(**options: Any) -> None:
        grab(**options)
        if next(frames) == _FILM_FRAMES or time.process_time() > deadline:
            raise _Filmed

    # Finishing after an error in the first frame would add an error of its own.
    writer.grab_frame, writer.finish = grab_some, lambda: None
    with contextlib.suppress(_Filmed):
        animation.save(file, writer, dpi=_FILM_PIXELS / max(figure.get_size_inches()))
    finish()
    return os.path.getsize(file) <= _FIGURE_BYTES


def _figures(given: dict[str, str]) -> bytes:
    """A line of JSON with names and sizes, and then the files."""
    paths = []
    for folder, inner, names in os.walk(os.environ["HOME"]):
        inner[:] = [name for name in inner if not name.startswith(".")]
        paths += [os.path.join(folder, name) for name in names if name.lower().endswith(_ENDINGS)]
    found = []
    for path in sorted(filter(os.path.isfile, paths), key=os.path.getmtime):
        name = os.path.relpath(path, os.environ["HOME"])
        if name not in given and os.path.getsize(path) <= _FIGURE_BYTES:
            with open(path, "rb") as file:
                found.append((name, file.read()))
        if len(found) == _MOST_FIGURES:
            break
    index = json.dumps([(name, len(data)) for name, data in found])
    return b"".join([index.encode(), b"\n", *(data for _, data in found)])
