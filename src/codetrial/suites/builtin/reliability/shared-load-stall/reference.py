import threading
from collections.abc import Callable
from concurrent.futures import Future


class SharedCache:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._entries: dict[str, Future[object]] = {}

    def get(self, key: str, load: Callable[[], object]) -> object:
        mine: Future[object] = Future()
        with self._lock:
            entry = self._entries.setdefault(key, mine)
        if entry is mine:
            try:
                mine.set_result(load())
            except BaseException as error:
                with self._lock:
                    if self._entries.get(key) is mine:
                        del self._entries[key]
                mine.set_exception(error)
        return entry.result()

    def forget(self, key: str) -> None:
        with self._lock:
            self._entries.pop(key, None)
