def cache_key(name: str, prefix: str = "user") -> str:
    return prefix + ":" + name.lower()
