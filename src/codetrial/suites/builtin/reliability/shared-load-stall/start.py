import threading
from collections.abc import Callable


class SharedCache:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._values: dict[str, object] = {}

    def get(self, key: str, load: Callable[[], object]) -> object:
        with self._lock:
            if key not in self._values:
                self._values[key] = load()
            return self._values[key]

    def forget(self, key: str) -> None:
        with self._lock:
            self._values.pop(key, None)
