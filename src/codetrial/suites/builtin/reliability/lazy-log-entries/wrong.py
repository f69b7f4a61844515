# Flaw: reads the whole log before it yields the first entry.
from collections.abc import Iterable, Iterator

LEVELS = ("DEBUG", "INFO", "WARN", "ERROR")


def _groups(lines: Iterable[str]) -> Iterator[tuple[int, str, list[str]]]:
    current = None
    for number, raw in enumerate(list(lines), 1):
        line = raw.rstrip("\r\n")
        level, separator, rest = line.partition(": ")
        if separator and level in LEVELS:
            if current:
                yield current
            current = (number, level, [rest])
        elif current:
            current[-1].append(line)
    if current:
        yield current


def log_entries(lines: Iterable[str], min_level: str = "INFO") -> Iterator[dict]:
    for number, level, parts in _groups(lines):
        if LEVELS.index(level) >= LEVELS.index(min_level):
            yield {"line": number, "level": level, "message": "\n".join(parts).rstrip("\n")}
