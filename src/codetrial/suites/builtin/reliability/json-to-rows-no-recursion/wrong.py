# Flaw: reverses the caller's lists in place to push them on its stack.
def to_rows(document: dict) -> list[dict]:
    rows = []
    # Each entry is a partial row and the values that it has yet to take in.
    stack: list[tuple[dict, list]] = [({}, list(document.items()))]
    while stack:
        row, pending = stack.pop()
        if not pending:
            rows.append(row)
            continue
        (name, value), *rest = pending
        if isinstance(value, dict):
            stack.append((row, [(f"{name}.{key}", item) for key, item in value.items()] + rest))
        elif isinstance(value, list):
            value.reverse()
            stack.extend((row, [(name, item), *rest]) for item in value or [{}])
        else:
            stack.append((row | {name: value}, rest))
    return rows
