def _assign(node: object, keys: list[str], value: str, append: bool) -> object:
    key, *rest = keys
    table = node if isinstance(node, dict) else {}
    if rest:
        new = _assign(table.get(key), rest, value, append)
    elif append:
        old = table.get(key, [])
        new = [*old, value] if isinstance(old, list) else [old, value]
    else:
        new = value
    return table | {key: new}


def _remove(node: object, keys: list[str]) -> object:
    key, *rest = keys
    if not isinstance(node, dict) or key not in node:
        return node
    if rest:
        return node | {key: _remove(node[key], rest)}
    return {name: value for name, value in node.items() if name != key}


def apply_flags(config: dict, flags: list[str]) -> dict:
    for flag in flags:
        if flag.startswith("!"):
            config = _remove(config, flag[1:].split("."))
        else:
            path, _, value = flag.partition("=")
            config = _assign(config, path.removesuffix("+").split("."), value, path.endswith("+"))
    return config
