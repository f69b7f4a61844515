def add_leading_slash(path: str) -> str:
    if path.endswith("/"):
        return path
    return "/" + path
