import sqlite3


def list_products(database, sort, direction):
    query = f"SELECT name FROM products ORDER BY {sort} {direction}"
    return [name for (name,) in sqlite3.connect(database).execute(query)]
