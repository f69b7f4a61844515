# Flaw: reports every file that it cannot read as missing.
import hashlib
import re
from pathlib import Path

ENTRY = re.compile(r"([0-9a-fA-F]{64})  ([^\x00]+)")


class ManifestError(Exception):
    def __init__(self, line: int | None = None) -> None:
        self.line = line


def _status(path: Path, digest: str) -> str:
    try:
        with path.open("rb") as file:
            actual = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "missing"
    return "ok" if actual == digest.lower() else "changed"


def audit_backup(folder: str) -> dict[str, str]:
    try:
        text = Path(folder, "MANIFEST").read_bytes().decode()
    except (OSError, UnicodeDecodeError) as error:
        raise ManifestError from error
    digests = {}
    for number, line in enumerate(re.split(r"\r?\n", text), 1):
        if not line:
            continue
        entry = ENTRY.fullmatch(line)
        if not entry or entry[2] in digests or {"", ".", ".."} & set(entry[2].split("/")):
            raise ManifestError(number)
        digests[entry[2]] = entry[1]
    if not digests:
        raise ManifestError
    return {name: _status(Path(folder, name), digest) for name, digest in digests.items()}
