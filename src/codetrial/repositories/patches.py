"""Applies a patch in memory: exactly where it can, and else as `patch --fuzz=5` would."""

import itertools
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from codetrial.core.sources import LINK, PLAIN_FILE, PROGRAM, Changes, File, Files
from codetrial.repositories.diffs import MAX_PATCH_BYTES, changed
from codetrial.repositories.patch_text import BadPatch, FilePatch, Hunk, read_patch
from codetrial.repositories.snapshots import is_safe

FUZZ = 5
"""How many lines of a hunk's context, at each end, may be wrong."""
_NAME_BYTES, _PATH_BYTES = 255, 1024
_MOST_STEPS = 1 << 29
_STEPS_FOR_A_PLACE = 32


class Effort:
    """A patch is applied outside the sandbox, so its cost in bytes and lines has a limit here."""

    def __init__(self) -> None:
        self._left = _MOST_STEPS

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise BadPatch("it takes too much work")


def apply_patch(files: Files, text: str, *, fuzz: int = FUZZ) -> Changes:
    """Raises BadPatch."""
    return apply_parts(files, read_patch(text), Effort(), fuzz)


def apply_parts(files: Files, patches: list[FilePatch], effort: Effort, fuzz: int = 0) -> Changes:
    changes: Changes = {}
    moved: set[str] = set()
    for patch in patches:
        for name in filter(None, (patch.old, patch.new)):
            _check_name(name)
        old, new = _names(patch, files, changes)
        # Renames and copies are of the files as they were, so that two can change places.
        file = files.get(old or "") if patch.moves else changes.get(old or "", files.get(old or ""))
        result = _patched(file, patch, old or new or "", fuzz, effort) if old or new else None
        if new and not old and changes.get(new, files.get(new)):
            raise BadPatch(f"{new} is added, but is there already")
        if old and not new and result and result[0] and patch.hunks:
            raise BadPatch(f"{old} is deleted, but holds more than the patch says")
        if old and old not in moved and (not new or patch.moves == "rename"):
            changes[old] = None
        if new:
            changes[new] = result
            moved |= {new} if patch.moves else set()
    changes = {name: file for name, file in changes.items() if file != files.get(name)}
    added = [name for name, file in changes.items() if file and name not in files]
    if added and (blocked := next(misplaced(changed(files, changes), added), None)):
        raise BadPatch(f"{blocked} would be both a folder and a file or link")
    return changes


def misplaced(files: Files, added: list[str]) -> Iterator[str]:
    """Those that lie below another file, or that others lie below."""
    folders = {name.rpartition("/")[0] for name in files} if added else set()
    folders |= {str(parent) for name in folders for parent in PurePosixPath(name).parents}
    for name in added:
        if name in folders or any(str(above) in files for above in PurePosixPath(name).parents):
            yield name


def _check_name(name: str) -> None:
    data = name.encode(errors="replace")
    if not is_safe(name):
        raise BadPatch(f"{name[:80]!r} is not a file inside the repository")
    if len(data) > _PATH_BYTES or max(map(len, data.split(b"/"))) > _NAME_BYTES:
        raise BadPatch(f"the name {name[:80]!r} is too long")


def _names(patch: FilePatch, files: Files, changes: Changes) -> tuple[str | None, str | None]:
    """A plain diff may name one file in two ways, and need not say that it adds one."""
    old, new = patch.old, patch.new
    if not old or not new or patch.moves:
        return old, new
    if there := next((name for name in (new, old) if changes.get(name, files.get(name))), None):
        return there, there
    only_adds = len(patch.hunks) == 1 and not patch.hunks[0].side("-")
    return (None, new) if only_adds else (old, new)


def _patched(file: File | None, patch: FilePatch, name: str, fuzz: int, effort: Effort) -> File:
    adds = patch.old is None or (patch.hunks and not any(hunk.side("-") for hunk in patch.hunks))
    if file is None and not adds:
        raise BadPatch(f"there is no {name}")
    data, mode = file or (b"", PLAIN_FILE)
    if patch.mode:
        mode = LINK if patch.mode == LINK else PROGRAM if patch.mode & 0o100 else PLAIN_FILE
    if patch.binary:
        data = patch.binary[1] if patch.binary[0] == "literal" else _delta(data, patch.binary[1])
    elif patch.hunks:
        is_windows = patch.any_line_ends and 0 < data.count(b"\r\n") == data.count(b"\n")
        hunks = list(map(_for_windows, patch.hunks)) if is_windows else patch.hunks
        data = _with_hunks(data, hunks, name, fuzz, effort)
    effort.spend(len(data))
    if mode == LINK and patch.new and not (0 < len(data) <= _PATH_BYTES and b"\0" not in data):
        raise BadPatch(f"the link {name} has no usable target")
    return data, mode


def _for_windows(hunk: Hunk) -> Hunk:
    return Hunk(hunk.start, [(sign, re.sub(rb"\r?\n", b"\r\n", text)) for sign, text in hunk.lines])


def _with_hunks(data: bytes, hunks: list[Hunk], name: str, fuzz: int, effort: Effort) -> bytes:
    lines = re.findall(rb"[^\n]*\n|[^\n]+", data)
    shift = 0
    for number, hunk in enumerate(hunks, 1):
        old = hunk.side("-")
        stated = hunk.start - bool(old)
        place = _locate(lines, hunk, max(stated + shift, 0), fuzz, effort)
        if place is None:
            raise BadPatch(f"hunk {number} does not match {name} near line {hunk.start}")
        found = iter(lines[place : place + len(old)])
        taken = [(sign, text if sign == "+" else next(found, b"")) for sign, text in hunk.lines]
        new = [text for sign, text in taken if sign != "-" and text]
        lines[place : place + len(old)] = new
        effort.spend(len(lines))
        shift = place - stated + len(new) - len(old)
    whole = (line if line.endswith(b"\n") else line + b"\n" for line in lines[:-1])
    return b"".join([*whole, *lines[-1:]])


def _locate(
    lines: list[bytes], hunk: Hunk, guess: int, most_fuzz: int, effort: Effort
) -> int | None:
    old, signs = hunk.side("-"), "".join(sign for sign, _ in hunk.lines)
    if not old:
        return min(guess, len(lines))
    before, after = len(signs) - len(signs.lstrip(" ")), len(signs) - len(signs.rstrip(" "))
    context, last = max(before, after), len(lines) - len(old)

    def first_match(places: Iterator[int], head: int, tail: int) -> int | None:
        wanted = old[head : len(old) - tail]
        for place in places:
            effort.spend(_STEPS_FOR_A_PLACE + len(wanted))
            if lines[place + head : place + len(old) - tail] == wanted:
                return place
        return None

    # As git does it: with no context at one end, a hunk belongs at that end of the file.
    at_start, at_end = hunk.start <= 1, not after
    exact = _outwards(guess, last)
    if ends := {place for place, bound in ((0, at_start), (max(last, 0), at_end)) if bound}:
        exact = iter(ends if len(ends) == 1 else ())
    if (place := first_match(exact, 0, 0)) is not None:
        return place
    for fuzz in range(min(most_fuzz, context) + 1):
        head, tail = fuzz + before - context, fuzz + after - context
        places = _outwards(guess, last + max(tail, 0))
        if head < 0 and at_start:
            places = iter([0])
        elif tail < 0:
            places = iter([last] if last >= 0 else [])
        if (place := first_match(places, max(head, 0), max(tail, 0))) is not None:
            return place
    return None


def _outwards(middle: int, last: int) -> Iterator[int]:
    middle = min(middle, last)
    pairs = itertools.zip_longest(range(middle, last + 1), range(middle, -1, -1), fillvalue=-1)
    return (place for pair in pairs for place in pair if place >= 0)


def _delta(base: bytes, delta: bytes) -> bytes:
    """Git's format: two sizes, and then orders to copy from the base or to insert."""
    stream, result = iter(delta), bytearray()

    def size() -> int:
        total = 0
        for place, byte in zip(range(0, 64, 7), stream, strict=False):
            total |= (byte & 0x7F) << place
            if byte < 0x80:
                break
        return total

    def number(flags: int) -> int:
        return sum(next(stream, 0) << 8 * place for place in range(4) if flags >> place & 1)

    base_size, result_size = size(), min(size(), 4 * MAX_PATCH_BYTES)
    for order in stream:
        if order < 0x80:
            result += bytes(itertools.islice(stream, order))
        else:
            start = number(order & 0xF)
            result += base[start : start + (number(order >> 4 & 7) or 0x10000)]
        if len(result) > result_size:
            break
    if (len(base), len(result)) != (base_size, result_size):
        raise BadPatch("its binary data is for another version of the file")
    return bytes(result)
