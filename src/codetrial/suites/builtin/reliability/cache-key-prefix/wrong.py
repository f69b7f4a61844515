# No longer puts the name in lower case.
def cache_key(name: str, prefix: str = "user") -> str:
    return prefix + ":" + name
