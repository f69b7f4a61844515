# Compares names without decoding them.
from urllib.parse import quote_plus


def set_param(url: str, name: str, value: str | int | None) -> str:
    address, hash_sign, fragment = url.partition("#")
    base, _, query = address.partition("?")
    pending = [] if value is None else [f"{quote_plus(name)}={quote_plus(str(value))}"]
    pairs = []
    for pair in filter(None, query.split("&")):
        if pair.partition("=")[0] == name:
            pairs += pending
            pending = []
        else:
            pairs.append(pair)
    query = "&".join(pairs + pending)
    return base + (f"?{query}" if query else "") + hash_sign + fragment
