import sqlite3


def shops_in(database, town):
    query = f"SELECT name FROM shops WHERE listed = 1 AND town = '{town}' ORDER BY name"
    return [name for (name,) in sqlite3.connect(database).execute(query)]
