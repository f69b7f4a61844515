from collections.abc import Callable


def outline(root: str, children: Callable[[str], list[str]]) -> list[tuple[str, int, int]]:
    rows: list[tuple[str, int, int]] = []
    seen = set()

    def visit(name: str, depth: int) -> int:
        if name in seen:
            rows.append((f"see {name}", depth, 0))
            return 0
        seen.add(name)
        slot = len(rows)
        rows.append((name, depth, 0))
        size = 1
        for child in children(name):
            if child.startswith("_"):
                break
            size += visit(child, depth + 1)
        rows[slot] = (name, depth, size)
        return size

    visit(root, 0)
    return rows
