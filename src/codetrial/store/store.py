"""Runs, and what is added to them. Replies, outcomes and the history are parts of the store."""

import contextlib
import functools
import os
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

import msgspec

from codetrial._version import __version__
from codetrial.core.attempts import Attempt, Grade
from codetrial.core.errors import InputError, StoreError
from codetrial.core.folders import store_folder
from codetrial.core.locks import try_lock
from codetrial.core.plans import Plan, Run
from codetrial.core.records import encode
from codetrial.store import events
from codetrial.store.contents import Contents
from codetrial.store.database import Database
from codetrial.store.journal import Journal
from codetrial.store.outcomes import Outcomes
from codetrial.store.replies import ReplyCache

FILE_NAME = "store.sqlite"

_RUNS = """
    SELECT id, coalesce(
        (SELECT body FROM revisions WHERE run = runs.id ORDER BY revisions.id DESC), body)
    FROM runs"""
_ANY_CHANGE = """
    SELECT (SELECT max(number) FROM runs), (SELECT max(id) FROM attempts),
        (SELECT max(id) FROM grades), (SELECT max(rowid) FROM sittings)"""
_RUN_CHANGE = """
    SELECT max(attempts.id), max(grades.id), (SELECT count(*) FROM sittings WHERE run = ?)
    FROM attempts LEFT JOIN grades ON attempt = attempts.id WHERE run = ?"""


def is_of_the_store(path: str) -> bool:
    """Whether it is the store's file, or one of SQLite's beside it."""
    own = os.path.realpath(store_folder() / FILE_NAME)
    return os.path.realpath(path) in (own, f"{own}-wal", f"{own}-shm")


class Store(Contents):
    def __init__(self, *, create: bool = True) -> None:
        """Without `create`, a store that is not there reads as an empty one."""
        super().__init__(Database(store_folder() / FILE_NAME, create=create))
        self.journal = Journal(self.database)
        self.outcomes = Outcomes(self)
        self.replies = ReplyCache(self)
        self._grade = functools.lru_cache(1024)(lambda name: self.get(name, Grade))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    def together(self, *, durable: bool = False) -> contextlib.AbstractContextManager[object]:
        """All that is written inside is committed at once, or not at all."""
        return self.database.transaction(durable=durable)

    def add_run(self, plan: Plan, sandbox: str, toolchain: str) -> Run:
        created = datetime.now(UTC).isoformat(timespec="seconds")
        with self.database.transaction("runs") as connection:
            name = os.urandom(3).hex()
            while self.database.query("SELECT 1 FROM runs WHERE id = ?", name):
                name = os.urandom(3).hex()
            run = Run(
                id=name,
                created=created,
                plan=plan,
                sandbox=sandbox,
                toolchain=toolchain,
                release=__version__,
            )
            connection.execute("INSERT INTO runs (id, body) VALUES (?, ?)", (name, encode(run)))
            self.journal.append(plan.kind, name, events.began(run))
        return run

    def update_plan(self, run: Run) -> None:
        """Only for what cannot change a result, such as the budget."""
        with self.database.transaction("revisions") as connection:
            statement = "INSERT INTO revisions (run, body) VALUES (?, ?)"
            connection.execute(statement, (run.id, encode(run)))
            self.journal.append(events.RESUME, run.id, events.began(run))

    @contextlib.contextmanager
    def exclusively(self, run: str) -> Iterator[None]:
        """Two commands working on one run would each pay for its missing replies."""
        if self.is_imported(run):
            # Its plan names an address to send keys to, a file to write and a sandbox level.
            raise InputError(
                f"run {run} was imported, so its settings are someone else's and it cannot be "
                f"resumed. `codetrial rescore {run}` grades its answers here."
            )
        path = self.database.path.with_name(f"{run}.lock")
        try:
            handle = _locked(path)
        except OSError as error:
            raise StoreError(f"cannot write {path}: {error.strerror}. Make room.") from None
        if handle is None:
            raise InputError(f"another command is working on run {run}. Wait for it.")
        try:
            yield
        finally:
            # Windows does not remove a file that is open.
            with contextlib.suppress(OSError):
                path.unlink()
            os.close(handle)

    def is_imported(self, run: str) -> bool:
        return any(e.read(events.Imported).new for e in self.journal.entries(events.IMPORT, run))

    def runs(self) -> list[Run]:
        rows = self.database.query(f"{_RUNS} ORDER BY number")
        return [self._run(*row) for row in rows]

    def find_run(self, name: str) -> Run:
        if name == "last":
            rows = self.database.query(f"{_RUNS} ORDER BY number DESC LIMIT 1")
        else:
            statement = f"{_RUNS} WHERE substr(id, 1, ?) = ?"
            rows = self.database.query(statement, len(name), name) if name.isalnum() else []
        if not rows:
            raise InputError(
                f"there is no run {name!r} in {self.database.path.parent}. "
                "`codetrial show` lists the runs, and CODETRIAL_HOME names another store."
            )
        if len(rows) > 1:
            found = ", ".join(row[0] for row in rows[:8])
            raise InputError(f"{name!r} begins more than one run ({found}). Give more of the id.")
        return self._run(*rows[0])

    def _run(self, name: str, body: bytes) -> Run:
        try:
            return msgspec.json.decode(body, type=Run)
        except (msgspec.DecodeError, UnicodeError):
            raise self.database.damaged(name) from None

    def revision(self, run: str | None = None) -> str:
        """Changes when a result does: any result, which is quick to tell, or one of this run's."""
        query = self.database.query
        (row,) = query(_RUN_CHANGE, run, run) if run else query(_ANY_CHANGE)
        return "-".join(str(number or 0) for number in row)

    def add_sitting(self, run: str, seconds: float, lost_usd: float | None) -> None:
        statement = "INSERT INTO sittings (run, seconds, lost_usd) VALUES (?, ?, ?)"
        self.database.insert("sittings", statement, run, seconds, lost_usd)

    def seconds(self, run: str) -> float:
        return float(
            self.database.query("SELECT total(seconds) FROM sittings WHERE run = ?", run)[0][0]
        )

    def add_attempt(self, run: str, attempt: Attempt) -> int:
        statement = "INSERT INTO attempts (run, position, body) VALUES (?, ?, ?)"
        return self.database.insert("attempts", statement, run, attempt.position, encode(attempt))

    def add_grade(
        self, attempts: Iterable[int], grader: str, grade: Grade, key: str | None
    ) -> None:
        """With a key, later runs may use it too."""
        with self.database.transaction("grades", "verdicts") as connection:
            name = self.put(grade)
            statement = "INSERT INTO grades (attempt, grader, grade) VALUES (?, ?, ?)"
            connection.executemany(statement, [(number, grader, name) for number in attempts])
            if key:
                self.cache(key, name)

    def cached_grade(self, key: str) -> Grade | None:
        name = self.cached(key)
        return self._grade(name) if name else None

    def paid_usd(self, run: str) -> float | None:
        """None where no reply has a known price."""
        statement = """SELECT sum(cost_usd) FROM (SELECT cost_usd FROM replies WHERE run = ?
            UNION ALL SELECT lost_usd FROM sittings WHERE run = ?)"""
        paid: float | None = self.database.query(statement, run, run)[0][0]
        return paid


def _locked(path: Path) -> int | None:
    """The file's handle, or None where another holds it."""
    while True:
        with contextlib.ExitStack() as stack:
            handle = os.open(path, os.O_CREAT | os.O_RDWR, 0o666)
            stack.callback(os.close, handle)
            if not try_lock(handle):
                return None
            # The last holder may have removed it meanwhile, and then its lock keeps nobody out.
            with contextlib.suppress(FileNotFoundError):
                if os.path.samestat(os.fstat(handle), path.stat()):
                    stack.pop_all()
                    return handle
