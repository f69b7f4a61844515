import re
from collections.abc import Iterable
from itertools import groupby, starmap
from statistics import median_low

LINE = re.compile(r"\s*(?P<target>/\S*)\s+(?P<status>[0-9]{3})\s+(?P<time>[0-9]+)\s*")
Row = tuple[str, int, int, int]


def _route(request: re.Match[str]) -> str:
    return request["target"].partition("?")[0].rstrip("/") or "/"


def _row(route: str, group: Iterable[re.Match[str]]) -> Row:
    _, statuses, times = zip(*map(re.Match.groups, group), strict=True)
    errors = sum(map(range(500, 600).__contains__, map(int, statuses)))
    return route, len(times), errors, median_low(map(int, times))


def summarize(lines: Iterable[str], /, *, min_requests: int = 1) -> list[Row]:
    requests = sorted(filter(None, map(LINE.fullmatch, lines)), key=_route)
    rows = filter(lambda row: row[1] >= min_requests, starmap(_row, groupby(requests, _route)))
    return sorted(rows, key=lambda row: (-row[2], -row[1]))
