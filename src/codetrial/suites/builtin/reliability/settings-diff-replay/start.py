from typing import Any


def diff(old: Any, new: Any, path: tuple[str | int, ...] = ()) -> list[tuple[Any, ...]]:
    if old == new:
        return []
    operations: list[tuple[Any, ...]] = []
    if isinstance(old, dict) and isinstance(new, dict):
        operations += [("delete", (*path, key)) for key in old if key not in new]
        for key, value in new.items():
            operations += diff(old.get(key), value, (*path, key))
    elif isinstance(old, list) and isinstance(new, list):
        for index, value in enumerate(new):
            if index < len(old):
                operations += diff(old[index], value, (*path, index))
            else:
                operations.append(("set", (*path, index), value))
        for index in range(len(new), len(old)):
            operations.append(("delete", (*path, index)))
    else:
        operations.append(("set", path, new))
    return operations
