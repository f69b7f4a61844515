# Skips only the child that starts with an underscore, not the children after it.
from collections.abc import Callable, Iterator


def outline(root: str, children: Callable[[str], list[str]]) -> list[tuple[str, int, int]]:
    rows: list[tuple[str, int, int]] = []
    seen: set[str] = set()
    stack: list[tuple[str, int, int, Iterator[str]]] = []

    def enter(name: str) -> None:
        stack.append((name, len(rows), len(seen), iter(children(name))))
        seen.add(name)

    enter(root)
    while stack:
        name, slot, before, remaining = stack[-1]
        child = next(remaining, None)
        if child is not None and child.startswith("_"):
            continue
        if child is None:
            stack.pop()
            rows.insert(slot, (name, len(stack), len(seen) - before))
        elif child in seen:
            rows.append((f"see {child}", len(stack), 0))
        else:
            enter(child)
    return rows
