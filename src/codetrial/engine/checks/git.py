"""What `check` asks git about a project."""

import os
from pathlib import Path

from codetrial.core.errors import InputError
from codetrial.core.git import GitFailed, entries_in, run_git

SUBMODULE = ""


def ignored(top: Path) -> set[Path]:
    """Files, and folders without their contents."""
    flags = ("-z", "--others", "--ignored", "--exclude-standard", "--directory")
    names = run_git(top, "ls-files", *flags).split(b"\0")
    return {top / os.fsdecode(name) for name in names if name}


def fork_point(top: Path, ref: str) -> str:
    """Where this branch left `ref`, so that others' later work is not taken for a change here."""
    try:
        if ref.startswith("-") or not ref.isprintable():
            raise GitFailed
        # In two steps, since `:/text` would take the suffix for part of its text.
        named = run_git(top, "rev-parse", "--verify", "--end-of-options", ref).decode().strip()
        if not named.isalnum():
            raise GitFailed
        commit = run_git(top, "rev-parse", "--verify", f"{named}^{{commit}}").decode().strip()
    except GitFailed:
        raise InputError(
            f"--since: {ref!r} is not a commit in {top}. Name one branch, tag or commit; "
            "in a shallow clone, fetch it first."
        ) from None
    try:
        return run_git(top, "merge-base", commit, "HEAD").decode().strip()
    except GitFailed:
        return commit


def objects_in(top: Path, commit: str) -> dict[Path, str]:
    """Each file's object, or SUBMODULE."""
    entries = entries_in(top, commit).items()
    return {top / name: e.object_id if e.kind == "blob" else SUBMODULE for name, e in entries}
