import gzip
import re
import zlib
from collections.abc import Callable
from pathlib import Path


class ArchiveError(Exception):
    def __init__(self, reason: str, name: str) -> None:
        self.reason = reason
        self.name = name


def _read(log: Path) -> bytes:
    try:
        return log.read_bytes()
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise ArchiveError("read", log.name) from error


def _pack(data: bytes, compress: Callable[[bytes], bytes], name: str) -> bytes:
    try:
        packed = compress(data)
    except Exception as error:
        raise ArchiveError("compress", name) from error
    try:
        if isinstance(packed, bytes) and gzip.decompress(packed) == data:
            return packed
    except (OSError, EOFError, zlib.error) as error:
        raise ArchiveError("verify", name) from error
    raise ArchiveError("verify", name)


def _prune(archives: list[Path]) -> list[str]:
    failures = []
    for archive in archives:
        try:
            archive.unlink()
        except OSError as error:
            failures.append((archive.name, error))
    if failures:
        name, cause = failures[0]
        raise ArchiveError("prune", name) from cause
    return [archive.name for archive in archives]


def archive_log(path: str, keep: int, compress: Callable[[bytes], bytes]) -> list[str]:
    if type(keep) is not int:
        raise TypeError("keep must be an int")
    if keep < 1:
        raise ValueError("keep must be at least 1")
    log = Path(path)
    data = _read(log)
    if not data:
        return []
    packed = _pack(data, compress, log.name)
    current = _read(log)
    if not current.startswith(data):
        raise ArchiveError("changed", log.name)
    pattern = re.compile(re.escape(log.name) + r"\.([1-9][0-9]*)\.gz")
    numbers = sorted(
        int(match[1]) for entry in log.parent.iterdir() if (match := pattern.fullmatch(entry.name))
    )
    numbers.append(max(numbers, default=0) + 1)
    archives = [log.with_name(f"{log.name}.{number}.gz") for number in numbers]
    archives[-1].write_bytes(packed)
    log.write_bytes(current.removeprefix(data))
    return _prune(archives[:-keep])
