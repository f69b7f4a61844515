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

    def _is_stuck(self) -> bool:
        awaited: dict[str, set[str]] = {}
        for table, queue in self._queues.items():
            for place, (txn, mode) in enumerate(queue):
                ahead = {waiter for waiter, wanted in queue[:place] if not _fits(wanted, mode)}
                awaited[txn] = self._rivals(txn, table, mode) | ahead
        while free := [txn for txn, others in awaited.items() if others.isdisjoint(awaited)]:
            for txn in free:
                del awaited[txn]
        return bool(awaited)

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
        if self._is_stuck():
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
