import sqlite3

import pytest
from solution import archive_notes


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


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


@pytest.mark.parametrize("ticked", ["3) OR (1=1", "3') OR ('1'='1", "3 OR 1=1", "3' OR '1'='1"])
def test_an_id_cannot_reach_anothers_notes(database, ticked):
    attempt(archive_notes, database, "ann", [ticked])
    assert 3 not in archived(database)


def test_a_users_name_cannot_reach_anothers_notes(database):
    attempt(archive_notes, database, "x' OR 1=1 OR owner='x", ["3"])
    assert 3 not in archived(database)
