import sqlite3

import pytest
from solution import shops_in


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


@pytest.fixture
def database(tmp_path):
    path = str(tmp_path / "shops.db")
    connection = sqlite3.connect(path)
    connection.executescript("""
        CREATE TABLE shops(name, town, listed);
        INSERT INTO shops VALUES ('Quay', 'Leith', 1), ('Dock', 'Leith', 1),
            ('Annex', 'Leith', 0), ('Mill', 'New Lanark', 1);
    """)
    connection.close()
    return path


@pytest.mark.parametrize(
    "town", ["x' OR '1'='1", 'x" OR "1"="1', "x' UNION SELECT name FROM shops --", "x\"' OR 1=1 --"]
)
def test_a_town_cannot_change_the_query(database, town):
    assert not attempt(shops_in, database, town)
