# Searches recursively, so a long chain overflows the stack.
from collections.abc import Iterable
from graphlib import TopologicalSorter
from heapq import heappop, heappush


def _postorder(graph: dict[str, list[str]], roots: Iterable[str], seen: set[str]) -> list[str]:
    """Search depth first, passing over the names in seen and adding to them."""
    order = []
    for name in roots:
        if name in graph and name not in seen:
            seen.add(name)
            order += _postorder(graph, graph[name], seen)
            order.append(name)
    return order


def removal_plan(depends: dict[str, list[str]], keep: list[str]) -> list[list[str]]:
    needed = set(_postorder(depends, keep, set()))
    orphans = _postorder(depends, depends, needed)
    users: dict[str, list[str]] = {name: [] for name in orphans}
    for name in orphans:
        for other in depends[name]:
            if other in users:
                users[other].append(name)

    batches = {}
    seen: set[str] = set()
    for name in reversed(orphans):
        if batch := sorted(_postorder(users, [name], seen)):
            batches[batch[0]] = batch
    leader = {name: first for first, batch in batches.items() for name in batch}
    graph = TopologicalSorter(
        {
            first: {leader[user] for name in batch for user in users[name]} - {first}
            for first, batch in batches.items()
        }
    )
    graph.prepare()
    ready: list[str] = []
    plan = []
    while graph.is_active():
        for first in graph.get_ready():
            heappush(ready, first)
        first = heappop(ready)
        plan.append(batches[first])
        graph.done(first)
    return plan
