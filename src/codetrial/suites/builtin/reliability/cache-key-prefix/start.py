def cache_key(name: str) -> str:
    return "user:" + name.lower()
