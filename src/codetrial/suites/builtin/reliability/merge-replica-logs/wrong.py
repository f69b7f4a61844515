# Flaw: loads every source into a list first, so it never yields on an endless log.
from collections import Counter
from collections.abc import Iterable, Iterator


def merge_logs(
    sources: dict[str, Iterable[tuple[int, str]]],
) -> Iterator[tuple[int, str, list[str]]]:
    streams = {name: iter(list(records)) for name, records in sources.items()}
    heads = {name: next(stream, None) for name, stream in streams.items()}
    while any(heads.values()):
        now = min(time for time, _ in filter(None, heads.values()))
        events: dict[tuple[str, int], list[str]] = {}
        for name, stream in streams.items():
            copies: Counter[str] = Counter()
            while (head := heads[name]) and head[0] <= now:
                message = head[1]
                events.setdefault((message, copies[message]), []).append(name)
                copies[message] += 1
                heads[name] = next(stream, None)
        for (message, _), names in events.items():
            yield now, message, names
