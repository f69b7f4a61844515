# Flaw: catches every error, so an unreadable file looks like a missing one.
def read_or_default(path: str, default: str) -> str:
    try:
        with open(path, encoding="utf-8") as file:
            return file.read()
    except Exception:
        return default
