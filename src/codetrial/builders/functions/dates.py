"""When a function was written."""

import datetime
import re
import tarfile
from pathlib import Path

from codetrial.builders.base import day_of
from codetrial.builders.chains.modules import Module
from codetrial.core.git import GitFailed, run_git

_LINE = re.compile(r"(?ms)^author-time (\d+)$.*?^\t([^\n]*)")


class Dates:
    """By git where that has the code, and otherwise by its file's own time."""

    def __init__(self, source: Path) -> None:
        self._source = source
        self._blamed: dict[Path, list[tuple[str, str]]] = {}
        self._packed: float | None = None
        if source.is_file() and source.suffix != ".py":
            with tarfile.open(source) as archive:
                times = (member.mtime for member in archive if member.name.endswith(".py"))
                self._packed = max(times, default=0)

    def of(self, module: Module, span: tuple[int, int]) -> datetime.date:
        """The day of its newest line."""
        if self._packed is not None:
            return day_of(self._packed)
        file = self._source / module.path
        if not file.is_file():  # The source is a lone module, or a package's own folder.
            file = self._source.parent / module.path
        lines, blamed = list(map(_plain, module.lines[slice(*span)])), self._blame(file)
        texts = [text for _, text in blamed]
        for start, text in enumerate(texts):
            if text == lines[0] and texts[start : start + len(lines)] == lines:
                return day_of(max(int(time) for time, _ in blamed[start : start + len(lines)]))
        return day_of(file.stat().st_mtime)

    def _blame(self, path: Path) -> list[tuple[str, str]]:
        if path not in self._blamed:
            # Of a commit and without conversion, so that no filter of the repository's is run.
            flags = ("-w", "-M", "--no-textconv", "--line-porcelain")
            try:
                listing = run_git(path.parent, "blame", *flags, "HEAD", "--", path.name)
            except GitFailed:
                listing = b""
            found = _LINE.findall(listing.decode(errors="replace"))
            self._blamed[path] = [(time, _plain(text)) for time, text in found]
        return self._blamed[path]


def _plain(line: str) -> str:
    """The same in any encoding, since git gives bytes."""
    return line.rstrip("\r").encode("ascii", "ignore").decode()
