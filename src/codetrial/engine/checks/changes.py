"""`--since`: what differs between a commit and the files as they are now."""

import difflib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from codetrial.core.errors import InputError
from codetrial.core.git import GitFailed, contents, top_of
from codetrial.engine.checks import git
from codetrial.engine.checks.project import Project
from codetrial.engine.checks.sources import SUFFIXES, Sources, decode

_RENAMED_IF_SHARING = 0.5


class Change(NamedTuple):
    before: str
    lines: frozenset[int]
    """Those that are new or changed."""
    gaps: frozenset[int]
    """Those that now stand before deleted ones."""


def changes_since(ref: str, project: Project, sources: Sources) -> dict[str, Change]:
    """By name, for the files that differ. An untracked file is new from its first line."""
    try:
        top = project.repository or top_of(project.root)
        objects = git.objects_in(top, git.fork_point(top, ref))
        gone = [
            name
            for path, name in objects.items()
            if name and path.suffix in SUFFIXES and not path.exists()
        ]
        kept = {name: objects.get(path) for name, path in sources.paths.items()}
        stored = contents(top, filter(None, [*kept.values(), *gone]))
    except GitFailed as error:
        raise InputError(f"--since needs a git repository at {project.root}, but {error}") from None
    deleted = [decode(stored.get(name, b""))[0] or "" for name in gone]
    pieces = {source: set(source.split("\n")) - {""} for source in deleted}
    changes = {}
    for name, path in sources.paths.items():
        if any(objects.get(folder) == git.SUBMODULE for folder in path.parents):
            continue
        old, now = stored.get(kept[name] or ""), sources.texts.get(name)
        if now is None:
            if old is None or not _holds(path, old):
                changes[name] = Change("", frozenset(), frozenset())
            continue
        before, fault = (_renamed(now, pieces), None) if old is None else decode(old)
        # Saving the same text in an encoding that Python refuses is a change too.
        if now != before or (not fault and _is_refused(name, sources)):
            changes[name] = compare(before or "", now)
    return changes


def compare(before: str, now: str) -> Change:
    matcher = difflib.SequenceMatcher(None, before.split("\n"), now.split("\n"))
    edits = [(start, end) for tag, _, _, start, end in matcher.get_opcodes() if tag != "equal"]
    return Change(
        before,
        frozenset(line for start, end in edits for line in range(start + 1, end + 1)),
        frozenset(start for start, end in edits if start == end),
    )


def touches(change: Change | None, lines: Iterable[int]) -> bool:
    """With no change to go by, everything counts."""
    return change is None or any(line in change.lines or line in change.gaps for line in lines)


def _renamed(now: str, deleted: Mapping[str, set[str]]) -> str:
    """The text of the deleted file that this one was, or nothing."""
    lines = set(now.split("\n")) - {""}
    shared = {text: len(lines & old) / (len(lines | old) or 1) for text, old in deleted.items()}
    best = max(shared, key=shared.__getitem__, default="")
    return best if shared.get(best, 0) >= _RENAMED_IF_SHARING else ""


def _is_refused(name: str, sources: Sources) -> bool:
    return any(finding.path == name for finding in sources.findings)


def _holds(path: Path, data: bytes) -> bool:
    try:
        return path.stat().st_size == len(data) and path.read_bytes() == data
    except OSError:
        return False
