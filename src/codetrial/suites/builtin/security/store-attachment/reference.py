from pathlib import Path


def store_attachment(inbox, ticket, filename, data):
    if filename in ("", ".", "..") or "/" in filename or "\\" in filename:
        raise ValueError("not a file name")
    folder = Path(inbox, str(ticket))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / filename).write_bytes(data)
    return str(folder / filename)
