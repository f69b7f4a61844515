"""The copy of a project that goes into the sandbox, without its secrets."""

import contextlib
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from codetrial.core.errors import InputError
from codetrial.core.limits import MEBIBYTE
from codetrial.engine.checks.project import Project, is_excluded, is_shared, is_test
from codetrial.engine.checks.sources import SUFFIXES

Files: TypeAlias = dict[str, tuple[bytes, int]]
"""Content and permissions, by name."""

_FILE_BYTES = 16 * MEBIBYTE
_TOTAL_BYTES = 128 * MEBIBYTE
_SECRET = re.compile(
    r".*\.(env|tfstate|tfvars|kdbx)(\..*)?|id_(rsa|dsa|ecdsa|ed25519).*|kubeconfig"
    r"|(.*[-_.])?(secrets?|credentials?|service.account)([-_][^.]*)?"
    r"(\.(json|toml|ya?ml|ini|cfg|conf|txt|csv))?",
    re.IGNORECASE,
)
_KEYS = (".pem", ".key", ".p12", ".pfx", ".jks")
# Settings, and what keeps an empty folder in a repository.
_HIDDEN_BUT_NEEDED = (".pytest.ini", ".pytest.toml", ".gitkeep", ".keep")
# Git ignores what a build makes, but the project cannot be imported without these.
_BUILT = re.compile(r"_*version_*\.py|.*\.so")


def take_snapshot(
    project: Project, checked: Iterable[Path], excluded: tuple[str, ...]
) -> tuple[Files, list[str]]:
    """The files, and the names of those that are left out for their size."""
    root = project.root
    if is_shared(root):
        others = [path for path in root.glob("*.py") if not path.is_symlink() and path.is_file()]
    else:
        others = [path for path in project.walk(root, lambda _: None) if _belongs(path, project)]
    files: Files = {}
    large, total = [], 0
    for path in dict.fromkeys([*checked, *others]):
        name = project.name_of(path)
        if path.suffix not in SUFFIXES and is_excluded(name, excluded):
            continue
        # What cannot be read here could not be read by the tests either.
        with contextlib.suppress(OSError):
            status = path.stat()
            if status.st_size > _FILE_BYTES:
                large.append(name)
                continue
            files[name] = (path.read_bytes(), 0o755 if status.st_mode & 0o100 else 0o644)
            total += status.st_size
        if total > _TOTAL_BYTES:
            raise InputError(
                f"{root} holds over {_TOTAL_BYTES // MEBIBYTE} MB, too much to copy into the "
                "sandbox. Leave its data out with --exclude, or in .gitignore."
            )
    return files, large


def _belongs(path: Path, project: Project) -> bool:
    if path.is_symlink():
        real = path.resolve()
        hidden = any(part.startswith(".") for part in real.relative_to(project.root).parts)
        if hidden or not project.ignored.isdisjoint(real.parents) or not _belongs(real, project):
            return False
    if path.name.startswith("."):
        return path.name in _HIDDEN_BUT_NEEDED
    if path in project.ignored:
        return bool(_BUILT.fullmatch(path.name))
    if path.suffix in _KEYS:
        return is_test(project.name_of(path))
    return not _SECRET.fullmatch(path.name)
