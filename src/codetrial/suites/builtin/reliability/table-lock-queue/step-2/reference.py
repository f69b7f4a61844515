from collections import defaultdict


class Deadlock(Exception):
    pass


def _fits(a: str, b: str) -> bool:
    return "write" not in (a, b) and (a == b or "peek" in (a, b))


class Locks:
    def __init__(self) -> None:
        self._held: dict[str, dict[str, str]] = defaultdict(dict)
        self._queues: dict[str, list[tuple[str, str]]] = defaultdict(list)

    def _rivals(self, txn: str, table: str, mode: str) -> set[str]:
        holders = self._held[table].items()
        return {other for other, held in holders if other != txn and not _fits(held, mode)}

    def _awaited(self, txn: str) -> set[str]:
        for table, queue in self._queues.items():
            for waiter, mode in queue:
                if waiter == txn:
                    return self._rivals(txn, table, mode)
        return set()

    def _is_stuck(self, txn: str) -> bool:
        seen, todo = set(), [txn]
        while todo:
            for other in self._awaited(todo.pop()):
                if other in seen:
                    return True
                seen.add(other)
                todo.append(other)
        return False

    def _grant(self, table: str) -> list[str]:
        granted = []
        for txn, mode in list(self._queues[table]):
            if self._rivals(txn, table, mode):
                break
            self._queues[table].remove((txn, mode))
            self._held[table][txn] = mode
            granted.append(txn)
        return granted

    def acquire(self, txn: str, table: str, mode: str) -> bool:
        held = self._held[table].get(txn)
        if held not in (None, "peek", mode):
            mode = held if mode == "peek" else "write"
        if held == mode:
            return True
        queue = self._queues[table]
        place = sum(waiter in self._held[table] for waiter, _ in queue) if held else len(queue)
        queue.insert(place, (txn, mode))
        if txn in self._grant(table):
            return True
        if self._is_stuck(txn):
            del queue[place]
            raise Deadlock(txn)
        return False

    def finish(self, txn: str) -> list[str]:
        granted = []
        for table, queue in self._queues.items():
            queue[:] = [request for request in queue if request[0] != txn]
            self._held[table].pop(txn, None)
            granted += self._grant(table)
        return sorted(granted)
