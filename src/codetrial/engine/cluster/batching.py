"""Gathers what many threads ask for into fewer calls, since one costs as much as a quick answer."""

import contextlib
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")
LARGEST = 8


class Batcher(Generic[T, R]):
    """`send` gives the results of the first one or more. The rest wait for another turn."""

    def __init__(self, send: Callable[[list[T]], list[R]], senders: int) -> None:
        self._send, self._senders = send, senders
        self._waiting: queue.SimpleQueue[tuple[T, Future[R]] | None] = queue.SimpleQueue()
        for _ in range(senders):
            threading.Thread(target=self._work, daemon=True).start()

    def ask(self, item: T) -> R:
        result: Future[R] = Future()
        self._waiting.put((item, result))
        return result.result()

    def close(self) -> None:
        self._waiting.put(None)

    def _work(self) -> None:
        while True:
            taken = self._take()
            if batch := list(filter(None, taken)):
                self._settle(batch)
            if None in taken:
                self.close()
                return

    def _settle(self, batch: list[tuple[T, Future[R]]]) -> None:
        try:
            results = self._send([item for item, _ in batch])
        except BaseException as error:
            for _, future in batch:
                future.set_exception(error)
            return
        for (_, future), result in zip(batch, results, strict=False):
            future.set_result(result)
        for unfinished in batch[len(results) :]:
            self._waiting.put(unfinished)

    def _take(self) -> list[tuple[T, Future[R]] | None]:
        """No more than its share, or others would be left idle."""
        taken = [self._waiting.get()]
        with contextlib.suppress(queue.Empty):
            for _ in range(min(LARGEST - 1, self._waiting.qsize() // self._senders)):
                taken.append(self._waiting.get_nowait())
        return taken
