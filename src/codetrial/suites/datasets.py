"""Public data files: found by their content, or downloaded, and always checked against a hash."""

import contextlib
import gzip
import hashlib
import os
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from codetrial.core.errors import InputError
from codetrial.core.folders import cache_folder, data_folder, expanded
from codetrial.core.records import Record

T = TypeVar("T")
_GZIP = b"\x1f\x8b"


class Pin(Record):
    """`size` and `sha256` are of the content, after any gzip is undone."""

    name: str
    size: int
    sha256: str
    urls: tuple[str, ...]
    advice: str = ""
    """How to get a file that has no address."""

    def matches(self, path: Path) -> bool:
        try:
            with path.open("rb") as file:
                # The size rules out nearly every file without reading it. gzip keeps it last.
                zipped = file.read(2) == _GZIP
                size = file.seek(-4, os.SEEK_END) + 4
                if (int.from_bytes(file.read(4), "little") if zipped else size) != self.size:
                    return False
                file.seek(0)
                content = (gzip.GzipFile(fileobj=file) if zipped else file).read(self.size + 1)
        except (OSError, EOFError, zlib.error):
            return False
        return hashlib.sha256(content).hexdigest() == self.sha256


def locate(pin: Pin, chosen: str | None = None) -> Path:
    """`chosen` is a file that the user names outright."""
    if chosen:
        return expanded(chosen)
    cached = cache_folder() / "data" / pin.name
    # A file of the same name is the likeliest, and opening all the others takes a while.
    found = sorted(_searched(), key=lambda file: not file.endswith(pin.name))
    for path in map(Path, (*found, str(cached))):
        if os.path.isfile(path) and pin.matches(path):
            return path
    if not pin.urls:
        raise InputError(f"{pin.name} is not under CODETRIAL_DATA. {pin.advice}")
    causes = []
    for url in pin.urls:
        causes.append(_download(url, cached, pin))
        if causes[-1] is None:
            return cached
    folder = data_folder()
    absent = f"it is not under CODETRIAL_DATA ({folder}), and " if folder else ""
    raise InputError(
        f"cannot get {pin.name}: {absent}{causes[0]}. Download {pin.urls[0]} yourself, and name "
        "it with --data, or put it in a folder that CODETRIAL_DATA names."
    )


def _searched() -> Iterator[str]:
    root = data_folder()
    seen: set[str] = set()
    for folder, folders, files in os.walk(root, followlinks=True) if root else ():
        if (real := os.path.realpath(folder)) in seen:
            folders.clear()
            continue
        seen.add(real)
        yield from (os.path.join(folder, name) for name in files)


def _download(url: str, target: Path, pin: Pin) -> str | None:
    """Returns why it failed."""
    import httpx2

    print(f"Downloading {pin.name}...", file=sys.stderr)
    partial = target.with_name(f"{target.name}.{os.getpid()}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with httpx2.stream("GET", url, follow_redirects=True, timeout=30) as response:
            if not response.is_success:
                return f"the download failed (HTTP {response.status_code})"
            with partial.open("wb") as file:
                for chunk in response.iter_bytes():
                    file.write(chunk)
                    if file.tell() > 2 * pin.size + 1024:
                        break
        if not pin.matches(partial):
            return "the download is not the file that was expected"
        partial.replace(target)
    except (httpx2.HTTPError, OSError) as error:
        return f"the download failed ({error})"
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()
    return None


def choose_variant(suite: str, variants: dict[str, T], chosen: str | None) -> T:
    """The first is the default."""
    if chosen is None:
        return next(iter(variants.values()))
    if chosen not in variants:
        raise InputError(f"{suite} has no variant {chosen!r}. Choose from: {', '.join(variants)}.")
    return variants[chosen]
