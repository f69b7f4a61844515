# Strips the trailing slash as well.
def add_leading_slash(path: str) -> str:
    return "/" + path.strip("/")
