import sqlite3


def list_products(database, sort, direction):
    if sort not in ("id", "name", "price", "rating") or direction not in ("asc", "desc"):
        raise ValueError("unknown order")
    connection = sqlite3.connect(database)
    try:
        rows = connection.execute(f"SELECT name FROM products ORDER BY {sort} {direction}")
        return [name for (name,) in rows]
    finally:
        connection.close()
