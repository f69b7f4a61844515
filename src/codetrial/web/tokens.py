"""Sign-in tokens. Only their hashes are kept, so each is shown once."""

import hashlib
import secrets
from collections.abc import Sequence
from pathlib import Path

import msgspec

from codetrial.core.errors import InputError
from codetrial.core.records import encode
from codetrial.engine.outputs import write_lines
from codetrial.engine.reviews import reviewer_name

FILE_NAME = "reviewers.json"


class Tokens:
    def __init__(self, folder: Path, names: Sequence[str], *, renew: bool = False) -> None:
        """Lets in only those named, and makes a token for each who has none."""
        path = folder / FILE_NAME
        hashes = _read(path)
        self.reviewers = list(dict.fromkeys(map(reviewer_name, names)))
        self.new = {
            name: secrets.token_urlsafe(24)
            for name in self.reviewers
            if renew or name not in hashes
        }
        hashes |= {name: _hash(token) for name, token in self.new.items()}
        if self.new:
            write_lines(str(path), [encode(hashes).decode(), "\n"])
        self._names = {hashes[name]: name for name in self.reviewers}

    def identify(self, token: str) -> str | None:
        # The time that this look-up takes can tell of a hash, which leads to no token.
        return self._names.get(_hash(token.strip()))


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _read(path: Path) -> dict[str, str]:
    try:
        return msgspec.json.decode(path.read_bytes(), type=dict[str, str])
    except FileNotFoundError:
        return {}
    except (OSError, msgspec.DecodeError) as error:
        raise InputError(f"cannot read {path}: {error}. Delete it, to make new tokens.") from None
