"""The replies that runs have paid for, under their requests' keys."""

from collections.abc import Sequence

from codetrial.core.chat import Reply
from codetrial.core.records import encode
from codetrial.store.contents import Contents

_VERSIONS_SAMPLED = 20


class ReplyCache:
    def __init__(self, contents: Contents) -> None:
        self._contents, self._database = contents, contents.database

    def add(self, key: str, run: str, reply: Reply) -> None:
        statement = "INSERT INTO replies (key, run, reply, cost_usd) VALUES (?, ?, ?, ?)"
        with self._database.transaction("replies", durable=True) as connection:
            connection.execute(statement, (key, run, self._contents.put(reply), reply.cost_usd))

    def find(self, key: str, run: str, *, own_only: bool) -> Reply | None:
        """The run's own reply comes first, so that resuming continues the same conversation."""
        statement = """SELECT reply FROM replies WHERE key = ? AND (run = ? OR NOT ?)
            ORDER BY run = ? DESC, id LIMIT 1"""
        rows = self._database.query(statement, key, run, own_only, run)
        return self._contents.get(rows[0][0], Reply) if rows else None

    def are_own(self, replies: Sequence[str], run: str) -> bool:
        """Whether the run asked a model for all of them, and found none in the cache."""
        statement = """SELECT count(DISTINCT reply) FROM replies
            WHERE run = ? AND reply IN (SELECT value FROM json_each(?))"""
        found: int = self._database.query(statement, run, encode(replies).decode())[0][0]
        return found == len(set(replies))

    def model_versions(self, replies: Sequence[str]) -> tuple[str, ...]:
        """Those that an even sample of the replies state."""
        sampled = replies[:: len(replies) // _VERSIONS_SAMPLED + 1]
        versions = {self._contents.get(name, Reply).model_version for name in sampled}
        return tuple(sorted(versions - {""}))
