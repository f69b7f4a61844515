# Takes a skipped time for one that the clocks showed.
from datetime import datetime
from itertools import pairwise
from zoneinfo import ZoneInfo


def _instants(stamp, zone, start, end):
    fields = [int(stamp[at : at + 2]) for at in range(0, 14, 3)]
    found = set()
    first, last = (datetime.fromtimestamp(instant, zone).year for instant in (start, end))
    # Clocks can go back over the new year.
    for year in range(first - 1, last + 2):
        try:
            shown = datetime(year, *fields)
        except ValueError:
            continue
        for fold in (0, 1):
            instant = int(shown.replace(tzinfo=zone, fold=fold).timestamp())
            found.add(instant)
    return [instant for instant in found if start <= instant <= end]


def time_bounds(
    stamps: list[str | None], zone: str, start: int, end: int, max_gap: int
) -> list[tuple[int, int]]:
    if stamps and start > end:
        raise ValueError("no timeline")
    options = {
        index: _instants(stamp, ZoneInfo(zone), start, end)
        for index, stamp in enumerate(stamps)
        if stamp is not None
    }
    if not options:
        return [(start, end)] * len(stamps)
    links = list(pairwise(options))
    for i, j in links:
        reach = (j - i) * max_gap
        options[j] = [b for b in options[j] if any(0 <= b - a <= reach for a in options[i])]
    for i, j in reversed(links):
        reach = (j - i) * max_gap
        options[i] = [a for a in options[i] if any(0 <= b - a <= reach for b in options[j])]
    if not all(options.values()):
        raise ValueError("no timeline")
    # The line-by-line minimum of two timelines is a timeline, and so is the maximum.
    low = [min(options.get(index, [start])) for index in range(len(stamps))]
    high = [max(options.get(index, [end])) for index in range(len(stamps))]
    for i in range(1, len(stamps)):
        low[i] = max(low[i], low[i - 1])
        high[i] = min(high[i], high[i - 1] + max_gap)
    for i in reversed(range(1, len(stamps))):
        low[i - 1] = max(low[i - 1], low[i] - max_gap)
        high[i - 1] = min(high[i - 1], high[i])
    return list(zip(low, high, strict=True))
