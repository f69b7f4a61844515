import unicodedata
from collections import defaultdict


def _rate(results: list[bool]) -> str:
    if not results:
        return "-"
    percent = (200 * sum(results) + len(results)) // (2 * len(results))
    if percent == 100 and not all(results):
        return ">99%"
    if percent == 0 and any(results):
        return "<1%"
    return f"{percent}%"


def _width(text: str) -> int:
    return sum(
        2 if unicodedata.east_asian_width(char) in ("W", "F") else 1
        for char in text
        if not unicodedata.combining(char)
    )


def _column(cells: tuple[str, ...], left: bool) -> list[str]:
    escaped = [cell.replace("|", "\\|") for cell in cells]
    width = max(4, *map(_width, escaped))
    gaps = [(cell, " " * (width - _width(cell))) for cell in escaped]
    header, *body = (cell + gap if left else gap + cell for cell, gap in gaps)
    dashes = "-" * (width - 1)
    return [header, ":" + dashes if left else dashes + ":", *body]


def pass_matrix(runs: list[tuple[str, str, bool]]) -> str:
    cells, totals = defaultdict(list), defaultdict(list)
    for suite, platform, passed in runs:
        cells[suite, platform].append(passed)
        totals[suite].append(passed)
    platforms = dict.fromkeys(platform for _, platform, _ in runs)
    rows = [["Suite", *platforms, "All"]]
    for suite in sorted(totals, key=lambda name: (sum(totals[name]) / len(totals[name]), name)):
        rates = [_rate(cells[suite, platform]) for platform in platforms]
        rows.append([suite, *rates, _rate(totals[suite])])
    first, *others = zip(*rows, strict=True)
    columns = [_column(first, left=True), *(_column(other, left=False) for other in others)]
    return "".join(f"| {' | '.join(row)} |\n" for row in zip(*columns, strict=True))
