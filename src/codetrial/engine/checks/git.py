"""Asks git about a repository that may be a stranger's.

`git diff` and `git status` run the filters and drivers that a repository configures. These
commands only list names and read stored objects.
"""

import os
import subprocess
from collections.abc import Iterable
from pathlib import Path

from codetrial.core.errors import InputError

_FLAGS = ("--no-pager", "-c", "core.fsmonitor=", "-c", f"core.hooksPath={os.devnull}")
_VARIABLES = {
    "GIT_OPTIONAL_LOCKS": "0",
    # A partial clone would fetch a missing object, with a command of the repository's choice.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
}
# Git sets these for a hook, and they mean something else in another folder.
_DROPPED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
SUBMODULE = ""


class GitFailed(InputError):
    """The message is git's own."""


def top_of(folder: Path) -> Path:
    return Path(os.fsdecode(_git(folder, "rev-parse", "--show-toplevel").removesuffix(b"\n")))


def ignored(top: Path) -> set[Path]:
    """Files, and folders without their contents."""
    flags = ("-z", "--others", "--ignored", "--exclude-standard", "--directory")
    return {top / os.fsdecode(name) for name in _git(top, "ls-files", *flags).split(b"\0") if name}


def fork_point(top: Path, ref: str) -> str:
    """Where this branch left `ref`, so that others' later work is not taken for a change here."""
    try:
        if ref.startswith("-") or not ref.isprintable():
            raise GitFailed
        # In two steps, since `:/text` would take the suffix for part of its text.
        named = _git(top, "rev-parse", "--verify", "--end-of-options", ref).decode().strip()
        if not named.isalnum():
            raise GitFailed
        commit = _git(top, "rev-parse", "--verify", f"{named}^{{commit}}").decode().strip()
    except GitFailed:
        raise InputError(
            f"--since: {ref!r} is not a commit in {top}. Name one branch, tag or commit; "
            "in a shallow clone, fetch it first."
        ) from None
    try:
        return _git(top, "merge-base", commit, "HEAD").decode().strip()
    except GitFailed:
        return commit


def objects_in(top: Path, commit: str) -> dict[Path, str]:
    """Each file's object, or SUBMODULE."""
    found = {}
    for entry in filter(None, _git(top, "ls-tree", "-r", "-z", "--full-tree", commit).split(b"\0")):
        about, _, name = entry.partition(b"\t")
        _, kind, object_id = about.decode().split()
        found[top / os.fsdecode(name)] = object_id if kind == "blob" else SUBMODULE
    return found


def contents(top: Path, objects: Iterable[str]) -> dict[str, bytes]:
    request = "".join(f"{name}\n" for name in set(objects)).encode()
    output = _git(top, "cat-file", "--batch", stdin=request)
    found, position = {}, 0
    while position < len(output):
        start = output.index(b"\n", position) + 1
        header = output[position:start].decode().split()
        position = start
        if header[1] != "missing":
            position += int(header[2]) + 1
            found[header[0]] = output[start : position - 1]
    return found


def _git(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    environment = {name: value for name, value in os.environ.items() if name not in _DROPPED}
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), *_FLAGS, *arguments],
            input=stdin,
            capture_output=True,
            env=environment | _VARIABLES,
            check=False,
        )
    except OSError as error:
        raise GitFailed(f"git cannot be started: {error.strerror}") from None
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise GitFailed(f"git says: {said.removeprefix('fatal: ')}")
    return done.stdout
