import contextlib
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from codetrial.core.errors import InputError
from codetrial.core.folders import store_folder
from codetrial.core.locks import try_lock
from codetrial.store.database import Database
from codetrial.store.schema import FORMAT, MIGRATIONS
from codetrial.store.store import FILE_NAME, Store


def test_a_store_from_a_newer_release_is_refused_and_untouched(cli):
    with Store():
        path = store_folder() / FILE_NAME
    connection = sqlite3.connect(path)
    connection.execute(f"PRAGMA user_version = {FORMAT + 1}")
    connection.close()
    before = path.read_bytes()
    finished = cli("show")
    assert (finished.status, "newer release" in finished.err) == (2, True)
    assert path.read_bytes() == before


def test_a_file_that_is_no_store_is_refused():
    store_folder().mkdir()
    (store_folder() / FILE_NAME).write_text("notes " * 100)
    with pytest.raises(InputError, match="is no store"):
        Store()


def test_a_migration_keeps_what_is_stored_and_a_failed_one_changes_nothing():
    with Store() as store:
        name = store.put("kept")
    path = store_folder() / FILE_NAME
    with pytest.raises(Exception, match="cannot use the store"):
        Database(path, migrations=[*MIGRATIONS, ["DELETE FROM contents", "NOT SQL"]])
    newer = Database(path, migrations=[*MIGRATIONS, ["ALTER TABLE contents ADD COLUMN note"]])
    assert newer.query("SELECT hash, note FROM contents") == [(name, None)]
    assert newer.query("PRAGMA user_version") == [(FORMAT + 1,)]
    newer.close()


def test_many_can_create_and_write_one_store_at_once():
    def write(number):
        with Store() as store:
            return store.put(number)

    names = list(ThreadPoolExecutor(8).map(write, range(16)))
    with Store() as store:
        assert [store.get(name, int) for name in names] == list(range(16))


def test_looking_creates_no_store(cli):
    assert cli("show", "--json").json["runs"] == []
    assert not store_folder().exists()


def test_a_run_has_one_holder_though_the_last_lets_go_while_the_next_arrives(monkeypatch):
    with Store() as store, contextlib.ExitStack() as first:
        first.enter_context(store.exclusively("abc123"))

        def once_the_first_has_left(handle):
            first.close()
            return try_lock(handle)

        monkeypatch.setattr("codetrial.store.store.try_lock", once_the_first_has_left)
        with (
            store.exclusively("abc123"),
            pytest.raises(InputError, match="another command"),
            store.exclusively("abc123"),
        ):
            pass
