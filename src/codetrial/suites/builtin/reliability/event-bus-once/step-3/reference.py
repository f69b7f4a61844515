from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(eq=False)
class Subscription:
    handler: Callable[[object], object]
    once: bool


class Bus:
    def __init__(self) -> None:
        self._topics: dict[str, list[Subscription]] = defaultdict(list)
        self._queue: deque[tuple[str, object]] = deque()
        self._busy = False

    def subscribe(
        self, topic: str, handler: Callable[[object], object], once: bool = False
    ) -> Callable[[], None]:
        subscription = Subscription(handler, once)
        self._topics[topic].append(subscription)
        return lambda: self._cancel(topic, subscription)

    def _cancel(self, topic: str, subscription: Subscription) -> None:
        if subscription in self._topics[topic]:
            self._topics[topic].remove(subscription)

    def publish(self, topic: str, payload: object) -> list[Exception]:
        self._queue.append((topic, payload))
        if self._busy:
            return []
        self._busy = True
        errors = []
        while self._queue:
            name, value = self._queue.popleft()
            for subscription in list(self._topics[name]):
                if subscription not in self._topics[name]:
                    continue
                if subscription.once:
                    self._cancel(name, subscription)
                try:
                    subscription.handler(value)
                except Exception as error:
                    errors.append(error)
        self._busy = False
        return errors
