"""The history's entries, as `audit` prints them."""

import collections
import contextlib

import msgspec

from codetrial.core.errors import CodetrialError
from codetrial.core.records import Record
from codetrial.store.journal import Entry
from codetrial.store.store import Store


class Event(Record):
    number: int
    time: str
    kind: str
    subject: str
    hash: str
    record: object


def events(store: Store, run: str | None, last: int | None) -> tuple[list[Event], int]:
    """The history's `last` entries, and how many come before them. It may be damaged."""
    kept: collections.deque[Entry] = collections.deque(maxlen=last)
    total = 0
    with contextlib.suppress(CodetrialError, UnicodeDecodeError):
        for entry in store.journal.entries(under=run):
            kept.append(entry)
            total += 1
    return [_event(entry) for entry in kept], total - len(kept)


def _event(entry: Entry) -> Event:
    try:
        record = msgspec.json.decode(entry.body)
    except (ValueError, TypeError, RecursionError, msgspec.DecodeError):
        record = None
    texts = {name: str(getattr(entry, name)) for name in ("time", "kind", "subject", "hash")}
    return Event(number=entry.number, record=record, **texts)
