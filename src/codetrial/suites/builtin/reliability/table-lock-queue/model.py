"""The rules, with deadlock found by playing the future out on a copy."""

import copy
import random

import solution

COVERS = {"peek": set(), "read": {"r"}, "append": {"a"}, "write": {"r", "a"}}


class Model:
    def __init__(self):
        self.held, self.queue = {}, []

    def waiting(self):
        return {txn for txn, _, _ in self.queue}

    def grant(self):
        granted, stalled = [], set()
        for request in sorted(self.queue, key=lambda request: request[:2] not in self.held):
            txn, table, rights = request
            others = [r for (who, what), r in self.held.items() if what == table and who != txn]
            if table in stalled or any(len(rights | other) == 2 for other in others):
                stalled.add(table)
            else:
                self.queue.remove(request)
                self.held[txn, table] = rights
                granted.append(txn)
        return sorted(granted)

    def finish(self, txn):
        self.held = {key: rights for key, rights in self.held.items() if key[0] != txn}
        self.queue = [request for request in self.queue if request[0] != txn]
        return self.grant()

    def acquire(self, txn, table, mode):
        old = self.held.get((txn, table))
        if old is not None and COVERS[mode] <= old:
            return True
        self.queue.append((txn, table, COVERS[mode] | (old or set())))
        if self.grant():
            return True
        future = copy.deepcopy(self)
        while running := {txn for txn, _ in future.held} - future.waiting():
            future.finish(min(running))
        if future.queue:
            self.queue.pop()
            return "deadlock"
        return False


class Pair:
    """Sends each call to the answer and to the model."""

    def __init__(self):
        self.locks, self.model, self.calls = solution.Locks(), Model(), []

    def call(self, *arguments):
        self.calls.append(arguments)
        method = "finish" if len(arguments) == 1 else "acquire"
        try:
            found = getattr(self.locks, method)(*arguments)
        except solution.Deadlock:
            found = "deadlock"
        assert found == getattr(self.model, method)(*arguments), self.calls
        return found


def play(script):
    pair = Pair()
    return [pair.call(*call.split()) for call in script.split(",")]


def play_at_random(games, tables, txns="abcde"):
    rng = random.Random(6)
    for _ in range(games):
        pair = Pair()
        for _ in range(25):
            txn = rng.choice(txns)
            if rng.random() < 0.12:
                pair.call(txn)
            elif txn not in pair.model.waiting():
                mode = rng.choice(["peek", "peek", "read", "read", "append", "write"])
                pair.call(txn, rng.choice(tables), mode)
