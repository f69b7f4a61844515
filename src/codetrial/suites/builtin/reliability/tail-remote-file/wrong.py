# Flaw: steps back from the end of the file, so its reads are not aligned to blocks.
from collections.abc import Callable, Iterator
from itertools import islice

ReadAt = Callable[[int, int], bytes]


def _lines_backwards(read_at: ReadAt, size: int, block: int) -> Iterator[tuple[int, bytes]]:
    """Yield each line with its ending, last line first."""
    pending = b""
    for end in range(size, 0, -block):
        offset = max(0, end - block)
        pending = read_at(offset, end - offset) + pending
        while start := pending.rfind(b"\n", 0, -1) + 1:
            yield offset + start, pending[start:]
            pending = pending[:start]
    if pending:
        yield 0, pending


def tail_matches(
    read_at: ReadAt, size: int, needle: str, count: int, block: int = 4096
) -> list[tuple[int, str]]:
    lines = (
        (offset, raw.removesuffix(b"\r\n").removesuffix(b"\n").decode(errors="replace"))
        for offset, raw in _lines_backwards(read_at, size, block)
    )
    matches = ((offset, text) for offset, text in lines if needle in text)
    return list(islice(matches, count))[::-1]
