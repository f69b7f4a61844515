# Flaw: holds back records whose names are already known until a batch fills.
from collections.abc import Callable, Hashable, Iterable, Iterator


def enrich(
    records: Iterable[dict], fetch: Callable[[list], dict], batch_size: int, max_waiting: int
) -> Iterator[dict]:
    names: dict[Hashable, str | None] = {None: None}
    new: dict[Hashable, None] = {}
    waiting: list[dict] = []

    def flush() -> Iterator[dict]:
        if new:
            names.update(new | fetch(list(new)))
            new.clear()
        for record in waiting:
            yield record | {"name": names[record.get("user")]}
        waiting.clear()

    for record in records:
        waiting.append(record)
        if record.get("user") not in names:
            new[record["user"]] = None
        if len(new) == batch_size or len(waiting) == max_waiting:
            yield from flush()
    yield from flush()
