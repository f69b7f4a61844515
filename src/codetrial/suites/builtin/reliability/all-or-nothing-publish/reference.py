import shutil
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path


def _check(changes: dict[str, bytes | None]) -> None:
    if not isinstance(changes, dict) or not all(
        isinstance(name, str) and isinstance(data, bytes | None) for name, data in changes.items()
    ):
        raise TypeError("changes must map paths to bytes or None")
    for name in changes:
        if {"", ".", ".."} & set(name.split("/")):
            raise ValueError(f"bad path: {name}")
        if any(parent.as_posix() in changes for parent in Path(name).parents):
            raise ValueError(f"{name} lies inside another path")


def _apply(target: Path, data: bytes | None, backup: Path, undo: ExitStack) -> None:
    if target.is_dir():
        raise IsADirectoryError(target)
    if data is None or target.exists():
        target.rename(backup)
        undo.callback(backup.replace, target)
    if data is None:
        return
    for folder in reversed(target.parents):
        if not folder.is_dir():
            folder.mkdir()
            undo.callback(folder.rmdir)
    with target.open("xb") as file:
        undo.callback(target.unlink)
        file.write(data)
    if backup.exists():
        shutil.copymode(backup, target)


def publish(root: str, changes: dict[str, bytes | None], verify: Callable[[], object]) -> None:
    _check(changes)
    if not Path(root).is_dir():
        raise NotADirectoryError(root)
    with tempfile.TemporaryDirectory(dir=root) as backups, ExitStack() as undo:
        for index, (name, data) in enumerate(changes.items()):
            _apply(Path(root, name), data, Path(backups, str(index)), undo)
        verify()
        undo.pop_all()
