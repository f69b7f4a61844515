from collections import defaultdict


def _size(size: int) -> str:
    if size < 1024:
        return f"{size}B"
    for power, unit in enumerate("KMG", 1):
        whole, tenth = divmod(-(-size * 10 // 1024**power), 10)
        text = f"{whole}.{tenth}{unit}"
        if whole < 1024:
            break
    return text


def usage_table(files: list[tuple[str, int]]) -> str:
    sizes = defaultdict(list)
    for owner, size in files:
        sizes[owner].append(size)
    groups = [(owner, sizes[owner]) for owner in sorted(sizes, key=lambda o: (-sum(sizes[o]), o))]
    groups.append(("TOTAL", [size for _, size in files]))
    rows = [("OWNER", "FILES", "SIZE")]
    rows += [(owner, str(len(group)), _size(sum(group))) for owner, group in groups]
    left, middle, right = (max(map(len, column)) for column in zip(*rows, strict=True))
    *lines, total = (f"{a:<{left}}  {b:>{middle}}  {c:>{right}}" for a, b, c in rows)
    return "\n".join([*lines, "-" * len(total), total]) + "\n"
