"""A large run's figures, kept when it ends, so that showing or comparing need not count it again.

They are sealed among the cached verdicts: the audit vouches for them, and no bundle carries them.
"""

from typing import TypeVar

import msgspec

from codetrial.core.plans import Run
from codetrial.core.records import content_hash
from codetrial.store.store import Store

T = TypeVar("T")
FEWEST_ATTEMPTS = 10_000
"""A smaller run is counted in less time than the command takes to start."""
_COUNTING = ("core", "engine", "stats", "store")


def is_large(run: Run) -> bool:
    return run.plan.attempts >= FEWEST_ATTEMPTS


def keep(what: str, run: Run, store: Store, figures: object) -> None:
    # Not sorted, as other contents are: metrics are shown in the order that they have.
    store.cache(_key(what, run, store), store.put_bytes(msgspec.json.encode(figures)))


def recall(what: str, run: Run, store: Store, kind: type[T]) -> T | None:
    """None unless the attempts, their grades and the code that counts them are all as they were."""
    name = store.cached(_key(what, run, store)) if is_large(run) else None
    return store.get(name, kind) if name else None


def _key(what: str, run: Run, store: Store) -> str:
    from codetrial.engine.own_code import digest_of

    # The rest of a plan never changes in a way that changes a result.
    return content_hash((what, run.id, run.plan.ks, store.revision(run.id), digest_of(*_COUNTING)))
