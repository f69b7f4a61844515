from typing import Any


def diff(old: Any, new: Any, path: tuple[str | int, ...] = ()) -> list[tuple[Any, ...]]:
    operations: list[tuple[Any, ...]] = []
    if isinstance(old, dict) and isinstance(new, dict):
        operations += [("delete", (*path, key)) for key in old if key not in new]
        for key, value in new.items():
            if key in old:
                operations += diff(old[key], value, (*path, key))
            else:
                operations.append(("set", (*path, key), value))
    elif isinstance(old, list) and isinstance(new, list):
        for index, value in enumerate(new):
            if index < len(old):
                operations += diff(old[index], value, (*path, index))
            else:
                operations.append(("set", (*path, index), value))
        for index in reversed(range(len(new), len(old))):
            operations.append(("delete", (*path, index)))
    elif type(old) is not type(new) or old != new:
        operations.append(("set", path, new))
    return operations
