"""One SQLite connection, shared by threads, whose failures come with their fix."""

import contextlib
import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from codetrial.core.errors import CodetrialError, InputError, StoreError
from codetrial.store import chain
from codetrial.store.schema import MIGRATIONS, Migration

_WAIT_SECONDS = 120


class Database:
    def __init__(
        self, path: Path, *, create: bool = True, migrations: Sequence[Migration] = MIGRATIONS
    ) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._before: dict[str, int] = {}
        with self._explained():
            if create:
                path.parent.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(
                path if path.exists() or create else ":memory:",
                timeout=_WAIT_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )
            try:
                if not create and not os.access(path, os.W_OK):
                    self._use_a_copy_if_old(len(migrations))
                self._migrate(migrations)
            except BaseException:
                self._connection.close()
                raise

    def query(self, statement: str, *parameters: object) -> list[Any]:
        with self._lock:
            try:
                return self._connection.execute(statement, parameters).fetchall()
            except sqlite3.Error as error:
                raise self._explain(error) from error

    def insert(self, table: str, statement: str, *parameters: object) -> int:
        """Returns the new row's number. Many in one transaction are quick."""
        with self._lock:
            if not (self._connection.in_transaction and table in self._before):
                with self.transaction(table):
                    return self.insert(table, statement, *parameters)
            try:
                return self._connection.execute(statement, parameters).lastrowid or 0
            except sqlite3.Error as error:
                raise self._explain(error) from error

    @contextlib.contextmanager
    def transaction(self, *tables: str, durable: bool = False) -> Iterator[sqlite3.Connection]:
        """What is added to `tables` is sealed into the history, in the same commit.

        Any commit survives a killed process. A durable one survives a power cut too.
        """
        connection = self._connection
        with self._lock, self._explained():
            if connection.in_transaction:
                self._watch(tables)
                yield connection
                return
            connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            connection.execute("BEGIN IMMEDIATE")
            try:
                self._before.clear()
                self._watch(tables)
                yield connection
                chain.seal(connection, self._before)
                connection.execute("COMMIT")
            finally:
                if connection.in_transaction:
                    connection.execute("ROLLBACK")

    @contextlib.contextmanager
    def snapshot(self) -> Iterator[sqlite3.Connection]:
        """For reading the store as of one moment, while other commands go on writing."""
        connection = self._connection
        with self._lock, self._explained():
            if connection.in_transaction:
                yield connection
                return
            # A write in here would be undone without a word.
            connection.execute("PRAGMA query_only = ON")
            try:
                connection.execute("BEGIN")
                yield connection
            finally:
                if connection.in_transaction:
                    connection.execute("ROLLBACK")
                connection.execute("PRAGMA query_only = OFF")

    def damaged(self, run: str) -> InputError:
        return InputError(f"run {run} in {self.path} is damaged. See `codetrial audit`.")

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _watch(self, tables: Sequence[str]) -> None:
        for table in tables:
            if table not in self._before:
                self._before[table] = chain.last_row(self._connection, table)

    def _use_a_copy_if_old(self, known: int) -> None:
        """A read-only store cannot be migrated, and can still be looked at."""
        if 0 < self._format(known) < known:
            copy = sqlite3.connect("", isolation_level=None, check_same_thread=False)
            with contextlib.closing(self._connection) as original:
                original.backup(copy)
            self._connection = copy

    def _migrate(self, migrations: Sequence[Migration]) -> None:
        if self._format(len(migrations)) == len(migrations):
            return
        self._use_write_ahead_log()
        with self.transaction() as connection:
            # Another command may have got here first.
            for migration in migrations[self._format(len(migrations)) :]:
                for step in migration:
                    connection.execute(step) if isinstance(step, str) else step(connection)
            connection.execute(f"PRAGMA user_version = {len(migrations)}")

    def _format(self, known: int) -> int:
        found: int = self.query("PRAGMA user_version")[0][0]
        if found > known:
            raise InputError(
                f"{self.path} was written by a newer release of codetrial (format {found}; this "
                f"one reads up to {known}). Upgrade, or set CODETRIAL_HOME to another folder."
            )
        return found

    def _use_write_ahead_log(self) -> None:
        deadline = time.monotonic() + _WAIT_SECONDS
        while True:
            try:
                self._connection.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                # This statement does not wait for a lock, as the others do.
                if (
                    error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY
                    or time.monotonic() > deadline
                ):
                    raise
                time.sleep(0.01)

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise self._explain(error) from error
        except OSError as error:
            raise InputError(
                f"cannot use {self.path.parent} for the store: {error.strerror}. "
                "Set CODETRIAL_HOME to a folder that you can write to."
            ) from error

    def _explain(self, error: sqlite3.Error) -> CodetrialError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
            return InputError(
                f"{self.path} is damaged, or is no store ({error}). "
                "Move it away, or set CODETRIAL_HOME to another folder."
            )
        if str(error).startswith(("malformed JSON", "no such table", "no such column")):
            return InputError(f"{self.path} is damaged ({error}). See `codetrial audit`.")
        return StoreError(
            f"cannot use the store {self.path}: {error}. "
            "Check that the disk has room and that the folder is writable."
        )
