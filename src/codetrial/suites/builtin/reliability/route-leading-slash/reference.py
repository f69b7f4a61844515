def add_leading_slash(path: str) -> str:
    if path.startswith("/"):
        return path
    return "/" + path
