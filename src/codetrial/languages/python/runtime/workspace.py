"""Lays an agent's folder out, waits for `shell.py` to end, and reports what has changed.

It runs as the examiner, apart from the command, and so outlasts one that meets a limit.
"""

from __future__ import annotations

import base64
import contextlib
import errno
import json
import marshal
import os
import shlex
import shutil
import stat
import subprocess
import time
from typing import Any

from . import checkout

_REPORT, _LINK = 3, 4
READY = b"ready\n"
_PROGRAM = 0o100755
_MOST_FOLDERS, _DEEPEST = 1000, 16
_QUIET = {"GIT_CONFIG_NOSYSTEM": "1", "GIT_PAGER": "cat", "PAGER": "cat", "TERM": "dumb"}
_GIT_SETTINGS = b"[user]\nname = agent\nemail = agent@example.invalid\n"
_NOT_FOR_GIT = b"__pycache__/\n.pytest_cache/\n"


def main(payload: bytes, private: str) -> bytes:
    job = marshal.loads(payload)
    root = os.path.join(os.getcwd(), "task")
    variables = _prepare(job, root)
    before = _read(job, root)
    os.write(_REPORT, READY)
    with open(_LINK, "wb", closefd=False) as link:
        marshal.dump((root, variables), link)
    with contextlib.suppress(ConnectionError):
        while os.read(_LINK, 1 << 16):
            pass
    try:
        report = {"changes": _changes(job, root, before), "folders": _empty_folders(root)}
    except OSError as error:
        return json.dumps({"fault": error.errno or errno.EIO}).encode()
    return json.dumps(report).encode()


def _prepare(job: dict[str, Any], root: str) -> dict[str, str]:
    paths = checkout.lay_out(job["layout"], root)
    variables = {**_QUIET, **job["variables"], "PATH": paths["PATH"]}
    if job["git"]:
        _commit(root, variables, in_image=bool(job["layout"]["copy"]))
    checkout.write(job["changes"], root)
    for name in job["folders"]:
        with contextlib.suppress(OSError):
            os.makedirs(os.path.join(root, os.fsdecode(name)))
    # The commands that `lay_out` wrote start `python` by name, and so come through here too.
    python = shlex.quote(checkout.interpreter(job["layout"]))
    path = shlex.quote(paths["PYTHONPATH"]) + '"${PYTHONPATH:+:$PYTHONPATH}"'
    start = f"PYTHONPATH={path} exec {python}"
    scripts = {"python": f'{start} "$@"', "python3": f'{start} "$@"'}
    scripts.update({"pytest": f'{start} -m pytest "$@"'}, **job["scripts"])
    written = {name: (f"#!/bin/sh\n{text}\n".encode(), _PROGRAM) for name, text in scripts.items()}
    checkout.write(written, f"{root}-commands")
    variables["CODETRIAL_PROMPT_FILE"] = f"{root}-prompt.md"
    with open(variables["CODETRIAL_PROMPT_FILE"], "wb") as file:
        file.write(job["prompt"])
    return variables


def _commit(root: str, variables: dict[str, str], *, in_image: bool) -> None:
    """A history of one commit, the start, so that `git diff` works."""
    if not (git := shutil.which("git")):
        return
    checkout.write({".gitconfig": (_GIT_SETTINGS, 0o644)}, os.getcwd())
    checkout.write({".git/info/exclude": (_NOT_FOR_GIT, 0o644)}, root)
    date = "2000-01-01T00:00:00Z"
    environment = {**os.environ, **variables, "GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date}
    # A project may ignore files that it holds, and `git clean` would delete them. An image's
    # folder also holds what was built there.
    add = "add --all" if in_image else "add --all --force"
    for words in ("init --template=", add, "commit --allow-empty --message=Start"):
        settings = ["-c", "core.compression=0", "-c", "gc.auto=0", "-c", "maintenance.auto=false"]
        subprocess.run(
            [git, *settings, *words.split()], cwd=root, env=environment, capture_output=True
        )


def _read(job: dict[str, Any], root: str) -> dict[str, tuple[bytes, int]]:
    if only := job["only"]:
        path = os.path.join(root, only)
        if os.path.islink(path) or not os.path.isfile(path):
            return {}
        with open(path, "rb") as file:
            return {only: (file.read(job["most_changed"] + 1), 0o100644)}
    if os.path.islink(root):
        raise OSError(errno.ELOOP, "it is a link")
    return checkout.read(root, job["most_bytes"], built=not job["layout"]["copy"])


def _changes(job: dict[str, Any], root: str, before: dict[str, tuple[bytes, int]]) -> list[object]:
    try:
        after = _read(job, root)
    except FileNotFoundError:
        # Processes that the command left behind are being killed just now.
        time.sleep(0.2)
        after = _read(job, root)
    except PermissionError:
        _unlock(root)
        after = _read(job, root)
    changed = {name: file for name, file in after.items() if before.get(name) != file}
    if sum(len(name) + len(data) for name, (data, _) in changed.items()) > job["most_changed"]:
        raise OSError(errno.EFBIG, "too much has changed")
    rows = [(name, None, 0) for name in before if name not in after]
    return [
        [_encoded(os.fsencode(name)), None if data is None else _encoded(data), mode]
        for name, data, mode in (*rows, *((name, *file) for name, file in changed.items()))
    ]


def _unlock(path: str) -> None:
    """An agent that tries out a permission error leaves files that nobody may read."""
    waiting = [path]
    while waiting:
        path = waiting.pop()
        mode = os.lstat(path).st_mode
        if stat.S_ISDIR(mode):
            os.chmod(path, mode | stat.S_IRWXU)
            waiting += (os.path.join(path, name) for name in os.listdir(path))
        elif stat.S_ISREG(mode):
            os.chmod(path, mode | stat.S_IRUSR)


def _empty_folders(root: str) -> list[str]:
    """A patch has no use for them, but the next command may."""
    found = []
    for folder, folders, files in os.walk(root):
        name = os.path.relpath(folder, root)
        if checkout.is_litter(name) or name.count("/") >= _DEEPEST:
            folders.clear()
        elif not folders and not files and folder != root:
            found.append(_encoded(os.fsencode(name)))
    return sorted(found)[:_MOST_FOLDERS]


def _encoded(data: bytes) -> str:
    return base64.b64encode(data).decode()
