"""Applies a diff, or a pair of blocks with the lines before and after, by finding its text."""

import re
from collections.abc import Iterator
from itertools import islice

from codetrial.languages.python.statements import margin

_DIVIDER = r"(?m)^(?:(?:@@|--- |\+\+\+ |diff |index ).*| *(?:# *)?\.\.\. *)\n"
_MOST_LINES_ADDED = 8
_MOST_PLACES = 1000


def new_side(diff: str) -> str:
    lines = re.sub(r"(?m)^(?:@@|\+\+\+ |diff |index |-|\\).*\n?", "", diff)
    return re.sub(r"(?m)^[+ ]", "", lines)


def as_diff(old: str, new: str, source: str, start: str) -> str:
    """The pair as a diff; empty if the second block is more than the first one's replacement."""
    added = set(_bare(new)) - set(_bare(old))
    defines = re.search(r"(?m)^[ \t]*+(?:async def|def|class) ", f"{old}\n{new}")
    is_akin = _words(old) & _words(new) and len(added) <= _MOST_LINES_ADDED
    if defines or not is_akin or not added.isdisjoint(_bare(source) + _bare(start)):
        return ""
    sides = (("-", old), ("+", new))
    return "".join(
        f"{mark}{line}\n" for mark, text in sides for line in text.strip("\n").split("\n")
    )


def patched(diff: str, source: str) -> str | None:
    """None unless each change has exactly one place in the source, or is there already."""
    lines: list[str] | None = source.split("\n")
    for hunk in _hunks(diff):
        lines = _with_hunk(hunk, lines) if lines else None
    return "\n".join(lines) if lines else None


def _hunks(diff: str) -> Iterator[list[tuple[str, str]]]:
    """The mark and the text of each line."""
    for hunk in re.split(_DIVIDER, diff)[:100]:
        if re.search(r"(?m)^[-+]", hunk):
            yield re.findall(r"(?m)^(?!\\)(?:([-+])| ?)(.*)", hunk.rstrip("\n"))


def _with_hunk(hunk: list[tuple[str, str]], lines: list[str]) -> list[str] | None:
    old = [text for mark, text in hunk if mark != "+" and _code(text)]
    new = [text for mark, text in hunk if mark != "-" and _code(text)]
    places, done = _places(old, lines), _places(new, lines)
    exact = [p for p in places if [margin(lines[n]) for n in p] == list(map(margin, old))]
    only_margins = list(map(_code, old)) == list(map(_code, new))
    if done and (not places or len(new) > len(old) or (only_margins and not exact)):
        return lines
    if len(places := exact or places) != 1:
        return None
    # Models quote lines at any depth, so a new line is shifted as the old one before it was.
    numbers, at = iter(places[0]), places[0][0]
    changed, shift = lines[:at], len(margin(lines[at])) - len(margin(old[0]))
    for mark, text in hunk:
        if mark == "+":
            changed.append(" " * (len(margin(text)) + shift) + text.lstrip() if shift else text)
        elif _code(text):
            number = next(numbers)
            changed += lines[at : number + (mark != "-")]
            at, shift = number + 1, len(margin(lines[number])) - len(margin(text))
    return changed + lines[at:]


def _places(quoted: list[str], lines: list[str]) -> list[list[int]]:
    """The line numbers of each occurrence, whatever its margins, comments and blank lines."""
    numbers = [n for n, line in enumerate(lines) if _code(line)]
    code, wanted = [_code(lines[n]) for n in numbers], list(map(_code, quoted))
    starts = (n for n, line in enumerate(code) if wanted and line == wanted[0])
    spans = (slice(n, n + len(wanted)) for n in islice(starts, _MOST_PLACES))
    return [numbers[span] for span in spans if code[span] == wanted]


def quotes(text: str, source: str) -> bool:
    return bool(_places(_bare(text), source.split("\n")))


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d]\w*", " ".join(_bare(text))))


def _bare(text: str) -> list[str]:
    return list(filter(None, map(_code, text.split("\n"))))


def _code(line: str) -> str:
    # Diffs of other languages come here too, with `#include` and `#[derive]`.
    return re.split(r"(?:^|\s)#(?![\w\[!])", line, maxsplit=1)[0].strip()
