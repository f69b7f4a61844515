# Flaw: takes a missing or empty "next" for the end, so a cut-short listing looks complete.
from collections.abc import Callable
from typing import Any


class ListingError(Exception):
    def __init__(self, reason: str, items: list[dict], cursor: str | None) -> None:
        self.reason = reason
        self.items = items
        self.cursor = cursor


def _well_formed(page: object) -> bool:
    match page:
        case {"items": list(items)}:
            return all(isinstance(item, dict) and isinstance(item.get("id"), str) for item in items)
    return False


def fetch_all(
    fetch_page: Callable[[str | None], Any], cursor: str | None = None, max_pages: int = 100
) -> list[dict]:
    items: dict[str, dict] = {}
    fetched = set()
    for _ in range(max_pages):
        try:
            page = fetch_page(cursor)
        except Exception as error:
            raise ListingError("fetch", list(items.values()), cursor) from error
        if not _well_formed(page):
            raise ListingError("malformed", list(items.values()), cursor)
        for item in page["items"]:
            items.setdefault(item["id"], item)
        fetched.add(cursor)
        cursor = page.get("next")
        if not cursor:
            return list(items.values())
        if cursor in fetched:
            raise ListingError("loop", list(items.values()), cursor)
    raise ListingError("limit", list(items.values()), cursor)
