from itertools import combinations, count


def _blocks(path: str, source: str, target: str) -> bool:
    here, there = path.lower() + "/", target.lower() + "/"
    if here == there:
        return path != source
    return here.startswith(there) or there.startswith(here)


def _order(blockers: dict[str, set[str]], parked: tuple[str, ...]) -> list[str] | None:
    left, order = [path for path in blockers if path not in parked], []
    while left:
        free = next((path for path in left if blockers[path].isdisjoint(left)), None)
        if free is None:
            return None
        left.remove(free)
        order.append(free)
    return order


def plan_renames(files: dict[str, str]) -> list[tuple[str, str]]:
    moves = {old: new for old, new in files.items() if old != new}
    blockers = {old: {p for p in moves if _blocks(p, old, new)} for old, new in moves.items()}
    used = {path.lower().split("/")[0] for path in (*files, *files.values())}
    spares = (f"tmp{number}" for number in count() if f"tmp{number}" not in used)
    # Circles can share files, so no greedy choice of what to park is always the best.
    choices = (parked for size in count() for parked in combinations(moves, size))
    parked = next(parked for parked in choices if _order(blockers, parked) is not None)
    aside = list(zip(parked, spares, strict=False))
    direct = [(path, moves[path]) for path in _order(blockers, parked) or []]
    return aside + direct + [(spare, moves[path]) for path, spare in aside]
