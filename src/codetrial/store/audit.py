"""Checks the store against its history."""

import contextlib
import sqlite3
from collections import Counter
from collections.abc import Iterator

import msgspec

from codetrial.core.errors import CodetrialError
from codetrial.core.records import Record, digest
from codetrial.store import chain
from codetrial.store.references import uses
from codetrial.store.store import Store

MOST_PROBLEMS = 20
_HOLDS = {
    "contents": "tasks, replies, answers and grades",
    "revisions": "settings of resumed runs",
    "sittings": "times and costs",
    "replies": "cached replies",
    "verdicts": "cached verdicts",
}


class Verification(Record, omit_defaults=False):
    head: str | None
    """The newest entry's hash, which vouches for all before it."""
    entries: int
    rows: int
    problems: tuple[str, ...]
    """The first few."""


def verify(store: Store, earlier_head: str | None = None) -> Verification:
    """As of one moment, so a run may be going on. `earlier_head` must be in the history."""
    problems: list[str] = []
    with store.database.snapshot() as connection:
        auditor = _Auditor(store, connection, earlier_head)
        # An edit can leave text that is not UTF-8.
        connection.text_factory = lambda data: data.decode(errors="replace")
        try:
            for problem in auditor.problems():
                problems.append(problem)
                if len(problems) == MOST_PROBLEMS:
                    break
        except (sqlite3.Error, UnicodeDecodeError, TypeError) as error:
            # A damaged schema can give an error that is not UTF-8, or a column of another type.
            problems.append(f"the file cannot be read to its end: {error}")
        finally:
            connection.text_factory = str
    return Verification(
        head=None if problems else auditor.head or None,
        entries=auditor.entries,
        rows=auditor.sealed.total(),
        problems=tuple(problems),
    )


class _Auditor:
    def __init__(self, store: Store, connection: sqlite3.Connection, wanted: str | None) -> None:
        self._store, self._connection, self._wanted = store, connection, wanted
        self._broken: set[str] = set()
        self.head, self.entries = "", 0
        self.sealed: Counter[str] = Counter()

    def problems(self) -> Iterator[str]:
        yield from self._history()
        yield from self._unsealed()
        yield from self._contents()
        # Queries read the indexes, so one that disagrees with its table changes results.
        for (found,) in self._connection.execute("PRAGMA integrity_check(3)").fetchall():
            if found != "ok":
                yield f"the file is damaged: {found}"

    def _history(self) -> Iterator[str]:
        for *fields, stated in self._connection.execute("SELECT * FROM journal ORDER BY number"):
            number, time, kind, subject, _, body = fields
            if number != self.entries + 1:
                yield _missing(self.entries + 1, number - 1)
            elif chain.entry_hash(self.head, tuple(fields)) != stated:
                yield f"entry {number} ({f'{kind} {subject}'.strip()}) has been changed"
            elif kind == chain.SEAL:
                yield from self._seal(body, time)
            self.head, self.entries = stated, number
            self._wanted = None if stated == self._wanted else self._wanted
        number, head = self._one("SELECT number, hash FROM head") or (0, "")
        if isinstance(number, int) and number > self.entries:
            yield _missing(self.entries + 1, number)
        elif (number, head) != (self.entries, self.head):
            yield "the newest entry is not the one that the store last wrote"
        if self._wanted is not None:
            yield (
                f"the head {self._wanted} is not in this history: it has been rewritten or cut "
                "short, or this is another store"
            )

    def _seal(self, body: bytes, time: str) -> Iterator[str]:
        try:
            spans = msgspec.json.decode(body, type=list[chain.Span])
        except msgspec.DecodeError:
            spans = []
        for span in (each for each in spans if each.table in chain.SEALED):
            self.sealed[span.table] += span.last - span.first + 1
            if chain.hash_rows(self._connection, span.table, span.first, span.last) != span.hash:
                self._broken.add(span.table)
                yield f"{self._rows(span)}, written at {time[:19]}, have been changed or deleted"

    def _rows(self, span: chain.Span) -> str:
        sources = {"grades": "attempts JOIN grades ON attempt = attempts.id"}
        text = f"{_HOLDS.get(span.table, span.table)} (rows {span.first} to {span.last})"
        if span.table in ("contents", "verdicts", "runs", "checks"):
            return text
        source = sources.get(span.table, span.table)
        statement = f"SELECT run FROM {source} WHERE {span.table}.id BETWEEN ? AND ?"
        found = self._one(statement, span.first, span.last)
        return f"{text} of run {found[0]}" if found else text

    def _unsealed(self) -> Iterator[str]:
        for table in chain.SEALED:
            extra = self._one(f"SELECT count(*) FROM {table}")[0] - self.sealed[table]
            if extra > 0:
                yield f"the history does not account for {extra} of the {_HOLDS.get(table, table)}"

    def _contents(self) -> Iterator[str]:
        rows = self._connection.execute("SELECT hash, CAST(body AS BLOB) FROM contents")
        changed = {name for name, body in rows if digest(body) != name}
        if not changed and "contents" not in self._broken:
            return
        named = set()
        # The runs may be damaged too, which is reported apart.
        with contextlib.suppress(CodetrialError, msgspec.DecodeError, IndexError, TypeError):
            for run in self._store.runs():
                for name, role in uses(self._store, run):
                    if name in changed:
                        named.add(name)
                        yield f"{role} in run {run.id} has been changed"
                    elif not self._one("SELECT 1 FROM contents WHERE hash = ?", name):
                        yield f"{role} in run {run.id} has been deleted"
        yield from (f"content {name} has been changed" for name in changed - named)

    def _one(self, statement: str, *parameters: object) -> tuple[int, ...]:
        return self._connection.execute(statement, parameters).fetchone() or ()


def _missing(first: int, last: int) -> str:
    return (
        f"entry {first} is missing" if first >= last else f"entries {first} to {last} are missing"
    )
