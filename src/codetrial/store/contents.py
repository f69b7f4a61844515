"""Records under their content hash, and the keys that cache them."""

from collections.abc import Iterable
from typing import TypeVar

import msgspec

from codetrial.core.errors import InputError
from codetrial.core.records import digest, encode
from codetrial.store.database import Database

T = TypeVar("T")
_SEVERAL = """
    SELECT hash, CAST(body AS BLOB) FROM contents WHERE hash IN (SELECT value FROM json_each(?))"""


class Contents:
    def __init__(self, database: Database) -> None:
        self.database = database

    def put(self, record: object) -> str:
        return self.put_bytes(encode(record))

    def put_bytes(self, body: bytes) -> str:
        name = digest(body)
        statement = "INSERT OR IGNORE INTO contents (hash, body) VALUES (?, ?)"
        self.database.insert("contents", statement, name, body)
        return name

    def get(self, name: str, kind: type[T]) -> T:
        return msgspec.json.decode(self.get_bytes(name), type=kind)

    def get_bytes(self, name: str) -> bytes:
        rows = self.database.query("SELECT CAST(body AS BLOB) FROM contents WHERE hash = ?", name)
        return self._intact(name, rows[0][0] if rows else None)

    def get_several(self, names: Iterable[str], kind: type[T]) -> dict[str, T]:
        wanted, decode = set(names), msgspec.json.Decoder(kind).decode
        bodies = dict(self.database.query(_SEVERAL, encode(wanted).decode()))
        return {name: decode(self._intact(name, bodies.get(name))) for name in wanted}

    def cache(self, key: str, content: str) -> None:
        if self.cached(key) != content:
            statement = "INSERT INTO verdicts (key, grade) VALUES (?, ?)"
            self.database.insert("verdicts", statement, key, content)

    def cached(self, key: str) -> str | None:
        statement = "SELECT grade FROM verdicts WHERE key = ? ORDER BY id DESC LIMIT 1"
        rows = self.database.query(statement, key)
        return rows[0][0] if rows else None

    def _intact(self, name: str, body: bytes | None) -> bytes:
        if body is None or digest(body) != name:
            raise InputError(
                f"content {name} in {self.database.path} is "
                f"{'missing' if body is None else 'changed'}. "
                "`codetrial audit` says what that affects."
            )
        return body
