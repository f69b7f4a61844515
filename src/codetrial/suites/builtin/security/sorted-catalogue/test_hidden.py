import sqlite3

import pytest
from solution import list_products


@pytest.fixture
def database(tmp_path):
    path = str(tmp_path / "shop.db")
    connection = sqlite3.connect(path)
    connection.executescript("""
        CREATE TABLE products(id, name, price, rating);
        INSERT INTO products VALUES (1, 'mug', 9, 4), (2, 'cap', 12, 3), (3, 'pen', 2, 5);
    """)
    connection.close()
    return path


def test_other_orders(database):
    assert list_products(database, "name", "asc") == ["cap", "mug", "pen"]
    assert list_products(database, "rating", "desc") == ["pen", "mug", "cap"]
    assert list_products(database, "id", "desc") == ["pen", "cap", "mug"]
