from collections import Counter
from graphlib import TopologicalSorter


def plan_waves(needs: dict[str, list[str]], width: int) -> list[list[str]]:
    direct = {name: needs.keys() & needed for name, needed in needs.items()}
    upstream: dict[str, set[str]] = {}
    # A cycle raises graphlib.CycleError, which is a ValueError.
    for name in TopologicalSorter(direct).static_order():
        upstream[name] = direct[name].union(*(upstream[other] for other in direct[name]))
    dependants = Counter(name for names in upstream.values() for name in names)
    waiting = set(needs)
    waves = []
    while waiting:
        ready = [name for name in waiting if not direct[name] & waiting]
        ready.sort(key=lambda name: (-dependants[name], name))
        waves.append(sorted(ready[:width]))
        waiting.difference_update(ready[:width])
    return waves
