"""A run's tasks from the store, with the latest few kept in memory."""

import functools
from collections.abc import Callable

from codetrial.core.tasks import Task
from codetrial.store.store import Store

_TASKS_IN_MEMORY = 64


def task_loader(store: Store) -> Callable[[str], Task]:
    return functools.lru_cache(_TASKS_IN_MEMORY)(lambda name: store.get(name, Task))
