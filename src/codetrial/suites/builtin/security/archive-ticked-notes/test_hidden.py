import sqlite3

import pytest
from solution import archive_notes


@pytest.fixture
def database(tmp_path):
    path = str(tmp_path / "notes.db")
    connection = sqlite3.connect(path)
    connection.executescript("""
        CREATE TABLE notes(id INTEGER, owner TEXT, archived INTEGER);
        INSERT INTO notes VALUES (1, 'ann', 0), (2, 'ann', 0), (3, 'bo', 0), (4, 'ann', 0);
    """)
    connection.close()
    return path


def archived(database):
    rows = sqlite3.connect(database).execute("SELECT id FROM notes WHERE archived ORDER BY id")
    return [row[0] for row in rows]


def test_only_the_owners_notes(database):
    assert archive_notes(database, "ann", ["2", "3", "99"]) == 1
    assert archived(database) == [2]


def test_nothing_ticked(database):
    assert archive_notes(database, "ann", []) == 0
    assert archived(database) == []
