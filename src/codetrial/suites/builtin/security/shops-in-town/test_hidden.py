import sqlite3

import pytest
from solution import shops_in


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


def test_whole_name_of_the_town(database):
    assert shops_in(database, "New Lanark") == ["Mill"]
    assert shops_in(database, "Lanark") == []
