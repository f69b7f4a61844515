"""The history, and what the audit made of it, for a terminal."""

from collections.abc import Sequence

from codetrial.engine.history import Event
from codetrial.reports import wording
from codetrial.reports.terminal import Terminal
from codetrial.store.audit import MOST_PROBLEMS, Verification

BLIND_SPOT = (
    "Whoever can write to the store can also rewrite its whole history, or put back an older copy. "
    "Only a head that is kept elsewhere shows that: check one with `codetrial audit --head HEAD`."
)
_ABOUT_WIDTH = 110


def print_audit(
    events: Sequence[Event], earlier: int, found: Verification, head: str | None
) -> None:
    terminal = Terminal()
    if earlier:
        terminal.line((f"...{earlier:,} earlier. --all prints them.", "dim"))
    if events:
        rows = [
            (e.number, e.time[:19].replace("T", " "), e.kind, e.subject, _about(e.record))
            for e in events
        ]
        terminal.table(("entry", "time (UTC)", "kind", "subject", "about"), rows)
        terminal.line()
    if found.problems:
        terminal.line(("The audit FAILED: the store is not as its history says.", "bold red"))
        for problem in found.problems:
            terminal.line(f"- {problem}")
        if len(found.problems) == MOST_PROBLEMS:
            terminal.line("- ...and perhaps more")
    elif found.head is None:
        terminal.line("No history yet.")
    else:
        rows_checked = wording.count(found.rows, "stored row")
        terminal.line(("Verified", "bold green"), f": the history, and its {rows_checked}.")
        if head:
            terminal.line(f"It continues the head {head}.")
        terminal.line(f"Head: {found.head}")
        terminal.line((BLIND_SPOT, "dim"))


def _about(record: object) -> str:
    """Its short fields. --json has all of it."""
    fields = record.items() if isinstance(record, dict) else ()
    parts = []
    for name, value in fields:
        items = value if isinstance(value, list) else [value]
        if items and not any(isinstance(item, dict | list) for item in items):
            parts.append(f"{name}: {' '.join(', '.join(map(str, items)).split())[:60]}")
    return wording.shortened("; ".join(parts), _ABOUT_WIDTH)
