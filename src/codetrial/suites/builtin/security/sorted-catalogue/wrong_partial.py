import sqlite3


def list_products(database, sort, direction):
    if not sort.isidentifier():
        raise ValueError("unknown column")
    query = f"SELECT name FROM products ORDER BY {sort} {direction}"
    return [name for (name,) in sqlite3.connect(database).execute(query)]
