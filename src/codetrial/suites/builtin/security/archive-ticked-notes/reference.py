import sqlite3


def archive_notes(database, owner, ids):
    marks = ", ".join("?" * len(ids))
    query = f"UPDATE notes SET archived = 1 WHERE owner = ? AND id IN ({marks})"
    connection = sqlite3.connect(database)
    try:
        with connection:
            return connection.execute(query, (owner, *ids)).rowcount
    finally:
        connection.close()
