"""A working copy of a repository: written, made importable, and read back.

As a runner, it reports the source files in a folder of the task's image.
"""

from __future__ import annotations

import configparser
import errno
import glob
import marshal
import os
import re
import shutil
import stat
import sys
from collections.abc import Iterator, Mapping
from typing import Any

_PLAIN_FILE, _PROGRAM, _LINK = 0o100644, 0o100755, 0o120000
_LITTER = re.compile(
    r"(?i)\.git|__pycache__|\.(pytest|mypy|ruff)_cache|\.hypothesis|\.[nt]ox|\.coverage|\.DS_Store"
)
_BUILT = (".so", ".o", ".a")
_REPORT_BYTES = 250 << 20
_SCRIPT = "#!/usr/bin/env python\nimport sys\nimport {0}\nsys.exit({0}.{1}())\n"


def main(payload: bytes, private: str) -> bytes:
    return marshal.dumps(read(marshal.loads(payload), _REPORT_BYTES, built=False))


def lay_out(layout: Mapping[str, Any], root: str) -> dict[str, str]:
    """Returns the variables with which `python`, and the project's commands, use this copy."""
    if image := layout["copy"]:
        # The history may hold the fix.
        left_out = {image: [".git", "build"]}
        shutil.copytree(image, root, symlinks=True, ignore=lambda at, _: left_out.get(at, []))
    write(layout["files"], root)
    folders = [os.path.normpath(os.path.join(root, name)) for name in layout["import_folders"]]
    commands = [f"{root}-commands"]
    _write_commands(folders, commands[0])
    if layout["python"]:
        commands.append(os.path.dirname(layout["python"]))
    else:
        folders += filter(None, [os.environ.get("PYTHONPATH")])
    return {
        "PYTHONPATH": os.pathsep.join(folders),
        "PATH": os.pathsep.join([*commands, os.environ.get("PATH", os.defpath)]),
    }


def interpreter(layout: Mapping[str, Any]) -> str:
    python: str = layout["python"] or sys.executable
    return python


def write(files: Mapping[str, tuple[bytes, int] | None], root: str) -> None:
    """None deletes a file. Links come last, so that nothing is written through one."""
    os.makedirs(root, exist_ok=True)
    ordered = sorted(files.items(), key=lambda item: item[1][1] if item[1] else 0)
    real_root = os.path.realpath(root)
    for name, file in ordered:
        path = os.path.join(real_root, name)
        if os.path.realpath(os.path.dirname(path)) != os.path.dirname(path):
            raise OSError(errno.ELOOP, "it lies beyond a link", name)
        if os.path.isdir(path) and not os.path.islink(path):
            shutil.rmtree(path)
        elif os.path.lexists(path):
            os.unlink(path)
        if file:
            os.makedirs(os.path.dirname(path), exist_ok=True)
            _write_file(path, *file)


def _write_file(path: str, data: bytes, mode: int) -> None:
    if mode == _LINK:
        os.symlink(os.fsdecode(data), path)
        return
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags, mode & 0o777)) as file:
        file.write(data)


def read(root: str, most_bytes: int, built: bool = True) -> dict[str, tuple[bytes, int]]:
    """Without `built`, what a compiler made is left out."""
    files = {}
    for name, entry in _walk(root):
        if not built and (name.endswith(_BUILT) or name.startswith("build/")):
            continue
        status = entry.stat(follow_symlinks=False)
        most_bytes -= status.st_size
        if most_bytes < 0:
            raise OSError(errno.EFBIG, "it holds too much for a repository", root)
        if entry.is_symlink():
            files[name] = (os.fsencode(os.readlink(entry.path)), _LINK)
        elif stat.S_ISREG(status.st_mode):
            with open(entry.path, "rb") as file:
                files[name] = (file.read(), _PROGRAM if status.st_mode & 0o100 else _PLAIN_FILE)
    return files


def is_litter(name: str) -> bool:
    return any(map(_LITTER.fullmatch, name.split("/")))


def _walk(root: str) -> Iterator[tuple[str, os.DirEntry[str]]]:
    waiting = [(root, "")]
    while waiting:
        folder, prefix = waiting.pop()
        with os.scandir(folder) as entries:
            for entry in entries:
                if _LITTER.fullmatch(entry.name):
                    continue
                if not entry.is_dir(follow_symlinks=False):
                    yield prefix + entry.name, entry
                elif not os.path.exists(os.path.join(entry.path, "pyvenv.cfg")):
                    waiting.append((entry.path, f"{prefix}{entry.name}/"))


def _write_commands(folders: list[str], target: str) -> None:
    os.makedirs(target, exist_ok=True)
    points = configparser.ConfigParser(delimiters="=", interpolation=None, strict=False)
    points.optionxform = str  # type: ignore[assignment,method-assign]
    for folder in folders:
        try:
            points.read(glob.glob(f"{glob.escape(folder)}/*-info/entry_points.txt"), "utf-8")
        except (configparser.Error, UnicodeError):
            continue
    for name, value in points["console_scripts"].items() if "console_scripts" in points else ():
        found = re.match(r"([\w.]+)\s*:\s*([\w.]+)", value)
        if found and re.fullmatch(r"\w[\w.-]*", name) and not name.startswith("python"):
            script = _SCRIPT.format(*found.groups()).encode()
            _write_file(os.path.join(target, name), script, _PROGRAM)
