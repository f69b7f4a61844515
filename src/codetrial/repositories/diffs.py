"""Writes the difference between two sets of files as a patch that `git apply` takes."""

import base64
import difflib
import hashlib
import re
import zlib
from collections.abc import Iterator

from codetrial.core.attempts import Answer
from codetrial.core.limits import MEBIBYTE
from codetrial.core.records import Tree
from codetrial.core.sources import LINK, PATCH_FILE, PLAIN_FILE, Changes, File, Files
from codetrial.languages.python.runtime.checkout import is_litter

MAX_PATCH_BYTES = 16 * MEBIBYTE
_BINARY_LINE_BYTES = 52
_NO_NEWLINE = "\n\\ No newline at end of file\n"


def answer_from(before: Files, after: Files) -> Answer:
    """The answer that a changed working copy is. Caches that running it left are no part."""
    changes = {n: file for n, file in changes_between(before, after).items() if not is_litter(n)}
    if not changes:
        return Answer(status="no_code", detail="no file was changed")
    added = sum(len(file[0]) for name, file in changes.items() if file and name not in before)
    if added > MAX_PATCH_BYTES:
        detail = f"the new files hold more than {MAX_PATCH_BYTES // MEBIBYTE} MB"
        return Answer(status="output_limit", detail=detail)
    return answer_with(write_patch(before, changes))


def answer_with(patch: str) -> Answer:
    if not patch.strip():
        return Answer(status="no_code", detail="the patch is empty")
    if len(patch) > MAX_PATCH_BYTES:
        detail = f"the patch is larger than {MAX_PATCH_BYTES // MEBIBYTE} MB"
        return Answer(status="output_limit", detail=detail)
    return Answer(trees=({PATCH_FILE: patch},))


def as_files(texts: Tree) -> Files:
    return {name: (text.encode(), PLAIN_FILE) for name, text in texts.items()}


def changes_between(before: Files, after: Files) -> Changes:
    return {n: after.get(n) for n in sorted(before | after) if before.get(n) != after.get(n)}


def changed(files: Files, changes: Changes) -> Files:
    return {name: file for name, file in {**files, **changes}.items() if file}


def write_patch(before: Files, changes: Changes) -> str:
    parts = []
    for name, new in sorted(changes.items()):
        old = before.get(name)
        if old and new and (old[1] == LINK) != (new[1] == LINK):
            parts += [*_one_file(name, old, None), *_one_file(name, None, new)]
        elif old != new:
            parts += _one_file(name, old, new)
    return "".join(parts)


def lines_of(text: str) -> list[str]:
    """Unlike str.splitlines, at line feeds only."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _one_file(name: str, old: File | None, new: File | None) -> Iterator[str]:
    left, right = _quoted(f"a/{name}"), _quoted(f"b/{name}")
    yield f"diff --git {left} {right}\n"
    if old and new and old[1] != new[1]:
        yield f"old mode {old[1]:o}\nnew mode {new[1]:o}\n"
    elif old and not new:
        yield f"deleted file mode {old[1]:o}\n"
    elif new and not old:
        yield f"new file mode {new[1]:o}\n"
    data = [file[0] if file else b"" for file in (old, new)]
    if data[0] == data[1]:
        return
    before, after = map(_text, data)
    if before is None or after is None:
        yield f"index {_object_id(old)}..{_object_id(new)}\n"
        yield from _binary(data[1])
        return
    # A tab marks the end of a name that has spaces.
    end = "\t\n" if " " in name else "\n"
    yield f"--- {left}{end}" if old else "--- /dev/null\n"
    yield f"+++ {right}{end}" if new else "+++ /dev/null\n"
    for line in list(difflib.unified_diff(lines_of(before), lines_of(after)))[2:]:
        yield line if line.endswith("\n") else line + _NO_NEWLINE


def _text(data: bytes) -> str | None:
    try:
        return None if b"\0" in data else data.decode()
    except UnicodeError:
        return None


def _quoted(name: str) -> str:
    data = name.encode(errors="surrogateescape")
    escaped = re.sub(rb'[^ -~]|["\\]', lambda found: b"\\%03o" % found[0][0], data).decode()
    return name if escaped == name and name == name.rstrip() else f'"{escaped}"'


def _object_id(file: File | None) -> str:
    if file is None:
        return "0" * 40
    return hashlib.sha1(b"blob %d\0%b" % (len(file[0]), file[0]), usedforsecurity=False).hexdigest()


def _binary(data: bytes) -> Iterator[str]:
    yield f"GIT binary patch\nliteral {len(data)}\n"
    packed = zlib.compress(data)
    for start in range(0, len(packed), _BINARY_LINE_BYTES):
        size = len(part := packed[start : start + _BINARY_LINE_BYTES])
        letter = chr(ord("A") + size - 1 if size <= 26 else ord("a") + size - 27)
        yield f"{letter}{base64.b85encode(part, pad=True).decode()}\n"
    yield "\n"
