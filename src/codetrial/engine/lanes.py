"""Threads that work through a queue and report to the engine's one loop."""

import queue
import threading
from collections.abc import Callable
from typing import Generic, TypeAlias, TypeVar

T = TypeVar("T")
Events: TypeAlias = "queue.SimpleQueue[Callable[[], None]]"
"""What the loop's thread is to do next. Only that thread changes a run's state."""


class Lane(Generic[T]):
    """Its threads are daemons: Ctrl-C must not wait for a slow provider."""

    def __init__(self, size: int, work: Callable[[T], Callable[[], None]], events: Events) -> None:
        self._size = size
        self._work = work
        self._events = events
        self._items: queue.SimpleQueue[T | None] = queue.SimpleQueue()
        self._threads = 0
        self._closed = False

    def add(self, item: T) -> None:
        self._items.put(item)
        if self._threads < self._size:
            self._threads += 1
            threading.Thread(target=self._run, daemon=True).start()

    def close(self) -> None:
        self._closed = True
        for _ in range(self._threads):
            self._items.put(None)

    def _run(self) -> None:
        while (item := self._items.get()) is not None and not self._closed:
            try:
                self._events.put(self._work(item))
            except BaseException as error:
                # At once: with a full disk, each further request would be paid for and lost.
                self._closed = True
                self._events.put(_raiser(error))


def _raiser(error: BaseException) -> Callable[[], None]:
    def raise_it() -> None:
        raise error

    return raise_it
