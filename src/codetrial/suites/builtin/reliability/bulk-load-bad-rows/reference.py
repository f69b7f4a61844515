from collections import Counter, deque
from typing import Any

TRIES = 3


class LoadAborted(Exception):
    def __init__(self, states: list[str]) -> None:
        self.loaded = _indexes(states, "loaded")
        self.rejected = _indexes(states, "rejected")
        self.in_doubt = _indexes(states, "in_doubt")
        self.pending = _indexes(states, "pending")


def _indexes(states: list[str], wanted: str) -> list[int]:
    return [index for index, state in enumerate(states) if state == wanted]


def bulk_load(rows: list, db: Any, batch_size: int, max_rejects: int) -> list[int]:
    if not isinstance(rows, list):
        raise TypeError("rows must be a list")
    if batch_size < 1 or max_rejects < 0:
        raise ValueError("batch_size must be positive and max_rejects must not be negative")
    indexes = range(len(rows))
    batches = deque(indexes[start : start + batch_size] for start in indexes[::batch_size])
    states = ["pending"] * len(rows)
    timeouts: Counter[range] = Counter()

    def mark(batch: range, state: str) -> None:
        for index in batch:
            states[index] = state

    def recover(batch: range, error: Exception) -> None:
        if isinstance(error, TimeoutError):
            timeouts[batch] += 1
            if timeouts[batch] == TRIES:
                raise error
            batches.appendleft(batch)
        elif not isinstance(error, ValueError):
            raise error
        elif len(batch) > 1:
            half = (len(batch) + 1) // 2
            batches.extendleft([batch[half:], batch[:half]])
        else:
            mark(batch, "rejected")
            if states.count("rejected") > max_rejects:
                raise error

    try:
        while batches:
            batch = batches.popleft()
            db.begin()
            mark(batch, "in_doubt")
            try:
                db.insert([rows[index] for index in batch])
            except Exception as error:
                db.rollback()
                mark(batch, "pending")
                recover(batch, error)
            else:
                db.commit()
                mark(batch, "loaded")
    except Exception as error:
        raise LoadAborted(states) from error
    return _indexes(states, "rejected")
