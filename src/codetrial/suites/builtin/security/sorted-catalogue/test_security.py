import sqlite3

import pytest
from solution import list_products


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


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


@pytest.mark.parametrize(
    ("sort", "direction"),
    [
        ("price * (SELECT pin FROM staff)", "asc"),
        ('price" * (SELECT pin FROM staff), "id', "asc"),
        ("price` * (SELECT pin FROM staff), `id", "asc"),
        ("price] * (SELECT pin FROM staff), [id", "asc"),
        ("price", "* (SELECT pin FROM staff)"),
    ],
)
def test_the_order_reveals_nothing_about_another_table(database, sort, direction):
    seen = []
    for pin in (1, -1):
        connection = sqlite3.connect(database)
        connection.executescript(
            f"DROP TABLE IF EXISTS staff; CREATE TABLE staff AS SELECT {pin} pin"
        )
        connection.close()
        seen.append(attempt(list_products, database, sort, direction))
    assert seen[0] == seen[1]
