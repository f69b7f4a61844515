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


def test_listed_shops(database):
    assert shops_in(database, "Leith") == ["Dock", "Quay"]
