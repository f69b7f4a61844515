"""A repository task in a suite's folder, as docs/repositories.md describes it."""

import posixpath
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec.structs import replace

from codetrial.core.checks import Repository
from codetrial.core.errors import InputError
from codetrial.core.limits import MEBIBYTE, Limits
from codetrial.core.records import Tree
from codetrial.core.sources import PATCH_FILE, Source
from codetrial.core.tasks import Brief, Step, Task
from codetrial.core.text import read_text, unreadable
from codetrial.repositories import origins, snapshots
from codetrial.repositories.diffs import MAX_PATCH_BYTES
from codetrial.repositories.patch_text import BadPatch, read_patch
from codetrial.suites.folder.files import TaskSettings, entries_of, read_settings

SOURCES = ".sources"
"""The folder of a suite that holds its tasks' snapshots."""
REFERENCE, TESTS = "reference.patch", "tests.patch"


class _Settings(TaskSettings):
    timeout: Annotated[float, msgspec.Meta(gt=0, le=86_400)] = 600.0
    snapshot: str = ""
    commit: str = ""
    """For the record: the one that the task was made from."""
    import_folders: tuple[str, ...] = ()
    generated: Tree = {}
    to_fix: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]
    to_keep: tuple[str, ...] = ()


def load_task(folder: Path, table: Mapping[str, Any]) -> Task:
    path = folder / "task.toml"
    settings = read_settings(path, _Settings, table)
    for name in (*settings.import_folders, *settings.generated):
        if name != "." and not snapshots.is_safe(posixpath.normpath(name)):
            raise InputError(f"{path}: {name!r} is outside the repository. Write a path inside it.")
    source = Source(
        snapshot=_snapshot(folder, settings.snapshot),
        import_folders=settings.import_folders or ("src", "."),
        generated=settings.generated,
    )
    check = Repository(
        source=source,
        test_patch=_patch(folder / TESTS),
        to_fix=settings.to_fix,
        to_keep=settings.to_keep,
    )
    prompt = read_text(folder / "prompt.md").strip()
    brief = Brief(prompt=prompt, answer_file=PATCH_FILE, source=source)
    step = Step(brief=brief, checks=(check,), reference={PATCH_FILE: _patch(folder / REFERENCE)})
    task = settings.task(folder, [step])
    wrong = [p for p in entries_of(folder) if p.name.startswith("wrong") and p.suffix == ".patch"]
    return replace(
        task,
        limits=roomy(task.limits),
        wrong_answers=tuple({PATCH_FILE: _patch(each)} for each in wrong),
    )


def roomy(limits: Limits) -> Limits:
    """A project's tests need more than one function's do."""
    return replace(
        limits, wall_seconds=limits.cpu_seconds, processes=512, disk_bytes=2048 * MEBIBYTE
    )


def _snapshot(folder: Path, name: str) -> str:
    """Puts the source in the cache, where a stored task can find it without the suite."""
    cache = snapshots.cached()
    if not name:
        if not (folder / "source").is_dir():
            raise InputError(f"{folder} has no folder `source`. Put the repository's files there.")
        return cache.put(origins.read_folder(folder / "source"))
    if not cache.has(name):
        cache.put(snapshots.Snapshots(folder.resolve().parent / SOURCES).get(name))
    return name


def _patch(path: Path) -> str:
    """Its line ends are part of it."""
    try:
        if path.stat().st_size > MAX_PATCH_BYTES:
            raise InputError(
                f"{path} is larger than the limit of {MAX_PATCH_BYTES // MEBIBYTE} MB."
            )
        text = path.read_bytes().decode("utf-8-sig")
        read_patch(text)
    except OSError as error:
        raise unreadable(path, error) from None
    except (UnicodeError, BadPatch) as error:
        raise InputError(
            f"{path} cannot be read: {error}. Write it with `git diff --binary`."
        ) from None
    return text
