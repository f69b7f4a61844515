"""Opens a task's source, wherever it is: in the cache, a clone, a git host or an image."""

import functools
import marshal
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from codetrial.core.errors import InputError, SandboxError
from codetrial.core.folders import cache_folder
from codetrial.core.limits import MEBIBYTE, Limits
from codetrial.core.locks import locked
from codetrial.core.records import content_hash
from codetrial.core.sources import Changes, Files, Source
from codetrial.languages.python import programs
from codetrial.repositories import origins, snapshots
from codetrial.repositories.diffs import as_files, changed
from codetrial.sandbox.jobs import Job, Sandbox

_READING = Limits(cpu_seconds=300, disk_bytes=MEBIBYTE)


@dataclass(frozen=True, slots=True, kw_only=True)
class Checkout:
    source: Source
    files: Files
    """Shared between threads, so never to be changed."""
    in_image: bool

    def layout(self, changes: Changes | None = None) -> dict[str, Any]:
        """For `lay_out` in runtime/checkout.py, which writes a working copy in the sandbox."""
        source, changes = self.source, changes or {}
        return {
            "copy": source.image_folder if self.in_image else "",
            "python": source.image_python if self.in_image else "",
            "files": changes if self.in_image else changed(self.files, changes),
            "import_folders": list(source.import_folders),
        }


def open_source(source: Source, sandbox: Sandbox) -> Checkout:
    """`sandbox` is within the task's environment. Raises SandboxError: no answer is at fault."""
    in_image = sandbox.level == "container" and bool(source.image_folder)
    if source.image_only and not in_image:
        raise SandboxError(source.image_only)
    try:
        if in_image:
            name = _once(content_hash(source), lambda: _read_image(source.image_folder, sandbox))
            return Checkout(source=source, files=_files(snapshots.cached(), name), in_image=True)
        return Checkout(source=source, files=files_of(source), in_image=False)
    except InputError as error:
        raise SandboxError(str(error)) from None


def files_of(source: Source) -> Files:
    """As they are outside any image."""
    name = source.snapshot or _once(source.commit, lambda: _read_commit(source))
    if not snapshots.cached().has(name):
        raise InputError(
            "the task's source is no longer in the cache. Name the suite again, with --suite "
            "and any --source, to put it back."
        )
    return as_files(source.generated) | _files(snapshots.cached(), name)


def remember_clone(commit: str, clone: Path) -> None:
    """The place stays out of the task, whose version must not depend on it."""
    snapshots.write_whole(_note(commit).with_suffix(".clone"), os.fsencode(clone.absolute()))


@functools.lru_cache(4)
def _files(place: snapshots.Snapshots, name: str) -> Files:
    try:
        return place.get(name)
    except InputError as error:
        raise InputError(f"{error} Remove {place.folder.parent}, which is made again.") from None


def _note(key: str) -> Path:
    if not re.fullmatch(r"[0-9a-f]{7,64}", key):
        raise InputError(f"{key[:80]!r} is not a commit. Name the source with --source.")
    return cache_folder() / "sources" / "names" / key


def _once(key: str, read: Callable[[], Files]) -> str:
    """The snapshot's name."""
    note = _note(key)
    with locked(note.with_suffix(".lock")):
        if not note.is_file() or not snapshots.cached().has(note.read_text()):
            snapshots.write_whole(note, snapshots.cached().put(read()).encode())
        return note.read_text()


def _read_commit(source: Source) -> Files:
    place = _note(source.commit).with_suffix(".clone")
    if place.is_file() and (clone := Path(os.fsdecode(place.read_bytes()))).is_dir():
        return origins.read_commit(clone, source.commit)
    try:
        return origins.fetch_commit(source.url, source.commit)
    except InputError as error:
        raise InputError(
            f"cannot get {source.url} at {source.commit[:12]} ({error}). "
            "Name a clone, or a folder that holds the source, with --source."
        ) from None


def _read_image(folder: str, sandbox: Sandbox) -> Files:
    done = sandbox.run(Job(candidate=programs.program("checkout", folder, _READING)))["candidate"]
    if done.exit_status != 0:
        raise InputError(f"cannot read {folder} in the image: {done.last_error_line}")
    # Only our own runner has run in that job.
    files: Files = marshal.loads(done.report)
    return files
