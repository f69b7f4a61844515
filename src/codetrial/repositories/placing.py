"""Places a model's edit in a file by its text, since its numbers and spacing are often wrong."""

import difflib
import itertools
import re
from collections.abc import Callable, Iterator

from codetrial.repositories.patch_text import BadPatch, Hunk
from codetrial.repositories.patches import FUZZ, Effort

Lines = list[bytes]
_STEPS_FOR_A_LINE = 16


def edited(base: bytes, data: bytes, hunks: list[Hunk], name: str, effort: Effort) -> bytes:
    """`base` is the file as it was before the reply's earlier edits."""
    first, lines = _lines(base), _lines(data)
    size = len(lines)
    for hunk in hunks:
        lines = _with_hunk(first, lines, hunk, len(lines) - size, name, effort)
    is_windows = 0 < data.count(b"\r\n") == data.count(b"\n")
    whole = (line if line.endswith(b"\n") else line + b"\n" for line in lines[:-1])
    data = b"".join([*whole, *lines[-1:]])
    return re.sub(rb"\r?\n", b"\r\n", data) if is_windows else data


def places(lines: Lines, wanted: Lines, key: Callable[[bytes], bytes] = bytes.strip) -> list[int]:
    bare, wanted = list(map(key, lines)), list(map(key, wanted))
    starts = (at for at, line in enumerate(bare) if [line] == wanted[:1])
    return [at for at in starts if bare[at : at + len(wanted)] == wanted]


def _lines(data: bytes) -> Lines:
    return re.findall(rb"[^\n]*\n|[^\n]+", data)


def _with_hunk(
    base: Lines, lines: Lines, hunk: Hunk, shift: int, name: str, effort: Effort
) -> Lines:
    if not lines or not hunk.side("-"):
        if any(sign == "-" for sign, _ in hunk.lines):
            raise BadPatch(f"{name} is empty")
        at = len(lines) if hunk.start < 0 else max(hunk.start + shift, 0)
        return [*lines[:at], *hunk.side("+"), *lines[at:]]
    versions = [lines] if lines == base else [lines, base]
    for part in _with_less_context(hunk):
        old, new = part.side("-"), part.side("+")
        for key, version in itertools.product((bytes.rstrip, bytes.strip), versions):
            effort.spend((_STEPS_FOR_A_LINE + len(old)) * len(version))
            if not (found := places(version, old, key)):
                continue
            if hunk.start < 0 and len(found) > 1:
                raise BadPatch(f"{_quoted(old)} match {len(found)} places in {name}")
            at = _likeliest(found, version, part, shift if version is lines else 0)
            is_there = any(p <= at <= p + len(new) - len(old) for p in places(version, new))
            if is_there and version is lines and not places(base, new) and hunk.start <= 0:
                return lines
            result = [*version[:at], *_new_lines(part, version[at:]), *version[at + len(old) :]]
            return result if version is lines else _merged(base, lines, result)
    raise BadPatch(f"{_quoted(hunk.side('-'))} match nothing in {name}")


def _quoted(lines: Lines) -> str:
    first = b"".join(lines).strip().partition(b"\n")[0]
    return f"the lines from {first.decode(errors='replace')[:60]!r}"


def _with_less_context(hunk: Hunk) -> Iterator[Hunk]:
    """Some text must be left to go by."""
    yield hunk
    signs = "".join(sign for sign, _ in hunk.lines)
    ends = (len(signs) - len(strip(signs, " ")) for strip in (str.lstrip, str.rstrip))
    cuts = itertools.product(*(range(min(count, FUZZ) + 1) for count in ends))
    for head, tail in sorted(cuts, key=sum)[1:]:
        start = hunk.start + head if hunk.start > 0 else hunk.start
        part = Hunk(start, hunk.lines[head : len(signs) - tail], hunk.heading)
        if b"".join(part.side("-")).strip():
            yield part


def _likeliest(found: list[int], lines: Lines, hunk: Hunk, shift: int) -> int:
    stated, heading = hunk.start - 1 + shift if hunk.start > 0 else -1, hunk.heading.encode()
    headed = (at for at, line in enumerate(lines) if heading and line.strip().startswith(heading))
    top = next(headed, 0)
    return min(found, key=lambda at: (at != stated, at < top, abs(at - stated)))


def _new_lines(hunk: Hunk, there: Lines) -> Iterator[bytes]:
    """Indented as the file is."""
    old = zip((each for each in hunk.lines if each[0] != "+"), there, strict=False)
    pairs = [(sign, _indent(text), _indent(real)) for (sign, text), real in old if text.strip()]
    mark, written, meant = max(pairs, key=lambda pair: pair[0] == "-", default=("", b"", b""))
    # Context that is one space short has only lost its sign.
    if mark == " " and meant == written + b" ":
        meant = written
    while written and written[-1:] == meant[-1:]:
        written, meant = written[:-1], meant[:-1]
    kept = iter(there)
    for sign, text in hunk.lines:
        if sign == "+":
            yield meant + text.removeprefix(written) if text.strip() else text
        elif (line := next(kept)) and sign == " ":
            yield line


def _indent(line: bytes) -> bytes:
    return line[: len(line) - len(line.lstrip())]


def _merged(base: Lines, earlier: Lines, later: Lines) -> Lines:
    """Where both change the same lines, the earlier was a draft."""
    drafts, spans = _spans(base, earlier), _spans(base, later)
    spans += [
        (start, end, new)
        for start, end, new in drafts
        if not any((start < b and a < end) or (a, b) == (start, end) for a, b, _ in spans)
    ]
    merged = list(base)
    for start, end, new in sorted(spans, reverse=True):
        merged[start:end] = new
    return merged


def _spans(base: Lines, lines: Lines) -> list[tuple[int, int, Lines]]:
    steps = difflib.SequenceMatcher(None, base, lines).get_opcodes()
    return [(a, b, lines[c:d]) for kind, a, b, c, d in steps if kind != "equal"]
