# Uses Python's round, which sends halves to the even neighbour.
import re


def _leading_int(text: str) -> int:
    """Read a number as parseInt does, with 0 standing in for NaN."""
    match = re.match(r" *[+-]?[0-9]+", text)
    return int(match.group()) if match else 0


def page_of(items: list[object], query: dict[str, str]) -> dict[str, object]:
    size = min(abs(_leading_int(query.get("size", ""))) or 3, 50)
    page = _leading_int(query.get("page", "")) or 1
    end = page * size
    seen = min(end, len(items))
    percent = round(100 * seen / len(items)) if items else 100
    return {"page": page, "items": items[end - size : end], "percent": percent}
