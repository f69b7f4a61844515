from graphlib import TopologicalSorter
from heapq import heappop, heappush
from typing import Any


def simulate(jobs: dict[str, dict[str, Any]], runners: int) -> dict[str, tuple[str, int]]:
    needs = {name: job.get("needs", []) for name, job in jobs.items()}
    graph = TopologicalSorter(needs)
    graph.prepare()
    results: dict[str, tuple[str, int]] = {}
    taints: set[str] = set()
    failures = dict.fromkeys(jobs, 0)
    queue: list[tuple[int, str]] = []
    running: list[tuple[int, str]] = []
    now = 0

    def end(name: str, status: str) -> None:
        results[name] = status, now
        graph.done(name)

    while True:
        while ready := graph.get_ready():
            for name in ready:
                tainted = not taints.isdisjoint(needs[name])
                if tainted:
                    taints.add(name)
                if jobs[name].get("when", "success") == ("success" if tainted else "failure"):
                    end(name, "skipped")
                else:
                    heappush(queue, (now, name))
        while queue and len(running) < runners:
            _, name = heappop(queue)
            heappush(running, (now + jobs[name]["duration"], name))
        if not running:
            return results
        now = running[0][0]
        while running and running[0][0] == now:
            _, name = heappop(running)
            job = jobs[name]
            if failures[name] == job.get("fails", 0):
                end(name, "passed")
            elif failures[name] < job.get("retries", 0):
                failures[name] += 1
                heappush(queue, (now, name))
            elif job.get("allow_failure"):
                end(name, "warned")
            else:
                taints.add(name)
                end(name, "failed")
