"""Reads unified diffs, as git and GNU diff write them. Text around them is passed over."""

import base64
import codecs
import itertools
import re
import zlib
from collections import deque
from dataclasses import dataclass, field

from codetrial.repositories.diffs import MAX_PATCH_BYTES, lines_of

_HUNK = re.compile(r"@@ -(\d{1,9})(?:,(\d{1,9}))? \+\d+(?:,(\d{1,9}))? @@")
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_HEADER = re.compile(
    r"(old mode|new mode|new file mode|deleted file mode|(?:rename|copy) (?:from|to)"
    r"|(?:dis)?similarity index|index) (.+?)\r?\n"
)
_GONE = re.compile(r".*\n.*\t(1969-12-31|1970-01-01) .*\n@@ -\S+ \+0,0 @@")
"""`diff -N` dates a file that it deletes to the epoch, in the local time zone."""
_AFTERWORD = re.compile(r"\n- [^\s*]|\n- \*\*|-- \n\d|---\n[\n#]")
"""A list, git's signature or a rule, which only look like lines to remove."""
_LOOK_AHEAD = 200
_MOST_CHOPPED = 3
"""GNU patch takes this many lines missing at the very end for blank ones that were trimmed."""


class BadPatch(Exception):
    """The message says why it cannot be read or applied."""


@dataclass
class Hunk:
    start: int
    lines: list[tuple[str, bytes]] = field(default_factory=list)
    """Each with its sign: a space, a minus or a plus."""
    heading: str = ""
    """A line somewhere above it, such as its function's first."""

    def side(self, sign: str) -> list[bytes]:
        return [text for mark, text in self.lines if mark in (" ", sign)]


@dataclass
class FilePatch:
    old: str | None = None
    """None for a file that is added."""
    new: str | None = None
    moves: str = ""
    """`rename` or `copy`."""
    mode: int = 0
    hunks: list[Hunk] = field(default_factory=list)
    binary: tuple[str, bytes] | None = None
    """`literal` or `delta`, and its data."""
    any_line_ends: bool = False
    """The text does not tell which the file has."""


def read_patch(text: str, *, recount: bool = False) -> list[FilePatch]:
    """With `recount`, a hunk's own line numbers are not relied on: models seldom get them right."""
    first_file = re.search(r"(?m)^\+\+\+ .*", text)
    if from_windows := bool(first_file and first_file[0].endswith("\r")):
        text = text.replace("\r\n", "\n")
    lines = deque(lines_of(text if text.endswith("\n") else text + "\n"))
    patches = []
    while lines:
        if lines[0].startswith("diff --git ") or _begins_file(lines):
            patches.append(_file_patch(lines, recount))
            patches[-1].any_line_ends = from_windows
        elif recount and patches and _HUNK.match(lines[0]):
            patches[-1].hunks.append(_recounted_hunk(lines))
        elif _HUNK.match(line := lines.popleft()):
            raise BadPatch(f"{line.strip()[:60]} belongs to no file, or follows a miscounted hunk")
    if not patches and text.strip():
        raise BadPatch("it is not a unified diff")
    return patches


def paths_in(text: str) -> list[str]:
    """Of the files that are there once it is applied."""
    return list(dict.fromkeys(patch.new for patch in read_patch(text) if patch.new))


def _begins_file(lines: deque[str]) -> bool:
    return len(lines) > 1 and lines[0].startswith("--- ") and lines[1].startswith("+++ ")


def _file_patch(lines: deque[str], recount: bool) -> FilePatch:
    patch = _git_header(lines) if lines[0].startswith("diff --git ") else FilePatch()
    if _begins_file(lines):
        is_gone = _GONE.match("".join(itertools.islice(lines, 3)))
        old, new = (_path(lines.popleft()[4:], recount) for _ in range(2))
        patch.old, patch.new = old, None if is_gone else new
    if patch.old is None and patch.new is None:
        raise BadPatch("a change names no file")
    if lines and lines[0].startswith("GIT binary patch"):
        patch.binary = _binary(lines)
    elif lines and lines[0].startswith("Binary files ") and patch.new:
        # The diff has left the content out. GNU patch goes on without the file.
        return FilePatch()
    if recount and lines and lines[0][0] in " +-" and not _begins_file(lines):
        patch.hunks.append(_recounted_hunk(lines))
    while lines and (lines[0].startswith("@@") if recount else _HUNK.match(lines[0])):
        patch.hunks.append(_recounted_hunk(lines) if recount else _hunk(lines))
    return patch


def _git_header(lines: deque[str]) -> FilePatch:
    names = lines.popleft().removeprefix("diff --git ").rstrip("\r\n")
    # Where the two names differ, later lines give them. So the middle is where they part.
    name = _path(names[len(names) // 2 + 1 :], recount=False)
    patch = FilePatch(old=name, new=name)
    while lines and (found := _HEADER.fullmatch(lines[0])):
        lines.popleft()
        key, value = found.groups()
        if key in ("new mode", "new file mode"):
            patch.mode = int(value, 8) if re.fullmatch("[0-7]{6}", value) else 0
        if key == "new file mode":
            patch.old = None
        elif key == "deleted file mode":
            patch.new = None
        elif key.endswith(" from"):
            patch.old, patch.moves = _unquoted(value), key.split()[0]
        elif key.endswith(" to"):
            patch.new = _unquoted(value)
    return patch


def _path(text: str, recount: bool) -> str | None:
    quoted = re.match(_QUOTED, text)
    name = _unquoted(quoted[0] if quoted else text.partition("\t")[0].rstrip())
    if name == "/dev/null":
        return None
    name = re.sub(r"^([ab]|/\w+)/", "", name) if recount else name.partition("/")[2] or name
    return re.sub(r"(^|(?<=/))(\./|/)+", "", name)


def _unquoted(text: str) -> str:
    if not re.fullmatch(_QUOTED, text):
        return text
    try:
        data = codecs.decode(text[1:-1].encode(), "unicode_escape").encode("latin-1")
    except UnicodeError:
        raise BadPatch(f"{text[:80]} is not a file's name") from None
    return data.decode(errors="surrogateescape")


def _hunk(lines: deque[str]) -> Hunk:
    header = lines.popleft()
    start, old, new = map(int, _HUNK.match(header).groups("1"))  # type: ignore[union-attr]
    hunk = Hunk(start)
    while old or new:
        if not lines and old == new <= _MOST_CHOPPED:
            lines.append("\n")
        sign = _take_line(lines, hunk)
        old, new = old - (sign != "+"), new - (sign != "-")
        if sign is None or min(old, new) < 0:
            raise BadPatch(f"the hunk {header.strip()[:60]} has other lines than it says")
    return hunk


def _recounted_hunk(lines: deque[str]) -> Hunk:
    header = lines.popleft() if lines[0].startswith("@@") else ""
    number = re.match(r"@@ -(\d{1,9})", header)
    hunk = Hunk(int(number[1]) if number else 0, heading=header.rpartition("@@")[2].strip())
    while lines and not _begins_file(lines):
        if lines[0] == "...\n":
            lines[0] = "@@\n"
        if _AFTERWORD.match("".join(itertools.islice(lines, 2))):
            break
        if not _take_line(lines, hunk):
            if not _goes_on(lines):
                break
            lines[0] = f" {lines[0]}"
    # Blank lines may only set it off from what follows, but the last one may be all its context.
    while hunk.lines[-1:] == [(" ", b"\n")] and (len(hunk.side("-")) > 1 or not hunk.start):
        hunk.lines.pop()
    return hunk


def _goes_on(lines: deque[str]) -> bool:
    """Whether a line with no sign is context that lacks its space, and not prose."""
    has_change = False
    for line in itertools.islice(lines, _LOOK_AHEAD):
        if line.startswith(("```", "@@", "--- ", "diff --git ")):
            return has_change
        has_change |= bool(re.match(r"[+-](?! \S|--)", line))
    return False


def _take_line(lines: deque[str], hunk: Hunk) -> str | None:
    """Its sign. Editors and mailers take the space off the start of a blank line."""
    if not lines or (lines[0][0] not in " +-\t\n" and lines[0] != "\r\n"):
        return None
    line = lines.popleft()
    sign, text = (line[0], line[1:]) if line[0] in " +-" else (" ", line)
    if lines and lines[0].startswith("\\"):
        lines.popleft()
        text = text[:-1]
    hunk.lines.append((sign, text.encode(errors="replace")))
    return sign


def _binary(lines: deque[str]) -> tuple[str, bytes]:
    lines.popleft()
    try:
        kind, size = lines.popleft().split()
        parts = []
        while lines and (line := lines.popleft().strip()):
            length = ord(line[0]) - (ord("A") - 1 if line[0].isupper() else ord("a") - 27)
            parts.append(base64.b85decode(line[1:])[:length])
        data = zlib.decompressobj().decompress(b"".join(parts), MAX_PATCH_BYTES)
        if kind in ("literal", "delta") and len(data) == int(size):
            return kind, data
    except (IndexError, ValueError, zlib.error):
        pass
    raise BadPatch("its binary data is damaged or too large")
