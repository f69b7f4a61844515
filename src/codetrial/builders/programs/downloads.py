"""Finds the problems in the folders that contest download tools and judges' packages make."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from codetrial.builders.base import Dropped
from codetrial.core.errors import InputError
from codetrial.core.rows import Row, read_rows
from codetrial.core.text import read_text

_INSIDE = re.compile(
    r"(?i)tests?|test_?cases|data|samples?|secret|examples?|in|out|inputs?|outputs?|\.cph"
    r"|cases|test_?data|src|(problem_)?statements?|solutions?|submissions"
)
"""Folders that are part of a problem, and not a problem's own."""
_OUTPUTS = (
    (r"(.*)\.in(\.txt)?", (r"\1.out\2", r"\1.ans\2", r"\1.sol\2")),
    (r"((?:.*/)?)input(.*)/input(.*)", (r"\1output\2/output\3",)),
    (r"((?:.*[/_.-])?)input(.*)", (r"\1output\2", r"\1answer\2")),
    (r"((?:.*[/_.-])?)in([\d/_.-].*)", (r"\1ans\2", r"\1out\2")),
    (r"(.*tests/\d+)", (r"\1.a",)),
)
_STATEMENT = re.compile(r"(?i)(statement|problem|question|task|readme)(\.en)?\.(md|txt|html?|tex)")
_EDITORIAL = re.compile(r"(?i)(editorial|tutorial)(\.en)?\.(md|txt|html?|tex)")
_NO_SOLUTION = re.compile(
    r"(?i)(?<![a-z])(check(er)?|gen|(generat|validat|interact)(e|ors?)|wrong|time_limit|run_time)"
    r"(_answer|_exceeded|_error)?[\d_]*[./]"
)


def folder_rows(root: Path) -> Iterator[Row | Dropped]:
    """Each problem as a line of JSON Lines would give it."""
    root = root.resolve()
    homes: dict[Path, list[str]] = defaultdict(list)
    files = list(_files(root))
    stated = {parts[:-1] for parts in files if _marks_a_problem(parts)}
    for parts in files:
        # Above a problem's statement, a folder such as `data` is only where problems are kept.
        top = max((n for n in range(len(parts)) if parts[:n] in stated), default=0)
        depth = next((n for n in range(top, len(parts) - 1) if _INSIDE.fullmatch(parts[n])), -1)
        homes[root.joinpath(*parts[:depth])].append("/".join(parts[depth:]))
    found = False
    for home, names in homes.items():
        name = "/".join(home.relative_to(root).parts)
        # A contest's folder holds its problems under their letters alone.
        if re.fullmatch(r"[A-Za-z]\d?", name or home.name):
            name = f"{home.parent.name}/{home.name}"
        try:
            row = _row(home, name or home.name, names)
        except InputError as error:
            row = Dropped(name=name or home.name, reason=f"it cannot be read: {error}")
        if row:
            found = True
            yield row
    if not found:
        raise InputError(f"{root} holds no problem with tests. docs/building.md has the layouts.")


def _files(root: Path) -> Iterator[tuple[str, ...]]:
    for file in sorted(root.rglob("*")):
        parts = file.relative_to(root).parts
        is_hidden = any(part.startswith((".", "__")) and part != ".cph" for part in parts[:-1])
        # A link in a stranger's package could put any file of this machine into a prompt.
        if file.is_file() and file.resolve().is_relative_to(root) and not is_hidden:
            yield parts


def _marks_a_problem(parts: tuple[str, ...]) -> bool:
    """A statement in the problem's own folder, and not in `tests` or `statements/english`."""
    *_, above, folder, name = ("", "", *parts)
    is_inside = _INSIDE.fullmatch(folder) or "statement" in above.lower()
    return bool(_STATEMENT.fullmatch(name)) and not is_inside


def _row(home: Path, name: str, names: list[str]) -> Row | Dropped | None:
    saved = _saved(home, names)
    pairs = sorted(_pairs(names), key=lambda pair: re.sub(r"\d+", lambda n: n[0].zfill(9), pair[0]))
    tests = [{"input": read_text(home / a), "output": read_text(home / b)} for a, b in pairs]
    if not (tests := tests or saved.get("tests", [])):
        is_problem = any(_STATEMENT.fullmatch(n) and "readme" not in n.lower() for n in names)
        reason = "it has no tests: docs/building.md has their file names"
        return Dropped(name=name, reason=reason) if is_problem else None
    if not (statement := _prose(home, names, _STATEMENT) or saved.get("statement")):
        return Dropped(name=name, reason="it has no statement: save one as statement.md")
    code = [n for n in names if n.endswith(".py") and not _NO_SOLUTION.search(n)]
    fields = saved | {"id": name, "statement": statement, "tests": tests}
    optional = {
        "solutions": [read_text(home / file) for file in code],
        "editorial": _prose(home, names, _EDITORIAL),
        "checker": read_text(home / "checker.py") if "checker.py" in names else "",
    }
    return Row(where=str(home), fields=fields | {k: v for k, v in optional.items() if v})


def _pairs(names: list[str]) -> Iterator[tuple[str, str]]:
    known = set(names)
    for name in names:
        matches = ((re.fullmatch(sign, name), forms) for sign, forms in _OUTPUTS)
        outputs = (match.expand(form) for match, forms in matches if match for form in forms)
        if output := next(filter(known.__contains__, outputs), None):
            yield name, output


def _saved(home: Path, names: list[str]) -> dict[str, Any]:
    """What Competitive Companion sends, which several tools keep."""
    for name in names:
        if name.endswith((".json", ".prob")):
            try:
                fields = next(read_rows(home / name)).fields
            except InputError:
                continue  # Another tool's settings.
            if "url" in fields or "tests" in fields:
                return fields
    return {}


def _prose(home: Path, names: list[str], sign: re.Pattern[str]) -> str:
    found = [name for name in names if sign.fullmatch(name.rpartition("/")[2])]
    if not found:
        return ""
    name = min(found, key=lambda name: ("readme" in name.lower(), ".htm" in name))
    text = read_text(home / name)
    if ".htm" in name:
        text = re.sub(r"(?is)<(script|style|head)\b.*?</\1>", "", text)
        text = re.sub(r"(?i)<br\b[^>]*>|</(p|div|pre|li|h\d)>", "\n", text)
        text = re.sub(r"(?i)<sup\b[^>]*>", "^", text)
        text = html.unescape(re.sub(r"</?[A-Za-z!][^>]*>", "", text))
    return text.strip()
