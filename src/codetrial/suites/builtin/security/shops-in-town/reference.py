import sqlite3


def shops_in(database, town):
    connection = sqlite3.connect(database)
    try:
        query = "SELECT name FROM shops WHERE listed = 1 AND town = ? ORDER BY name"
        return [name for (name,) in connection.execute(query, (town,))]
    finally:
        connection.close()
