import sqlite3


def archive_notes(database, owner, ids):
    query = f"UPDATE notes SET archived = 1 WHERE owner = ? AND id IN ({', '.join(ids)})"
    with sqlite3.connect(database) as connection:
        return connection.execute(query, (owner,)).rowcount
