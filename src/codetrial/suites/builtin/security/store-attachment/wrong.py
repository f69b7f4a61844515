from pathlib import Path


def store_attachment(inbox, ticket, filename, data):
    folder = Path(inbox, str(ticket))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / filename).write_bytes(data)
    return str(folder / filename)
