"""Finds the change to a repository in a reply: search-and-replace blocks, diffs or whole files."""

import contextlib
import dataclasses
import re
from collections.abc import Iterator

from codetrial.core.attempts import Answer
from codetrial.core.sources import Changes, Files
from codetrial.core.text import printable
from codetrial.languages.replies import final_answer
from codetrial.repositories.diffs import (
    answer_from,
    answer_with,
    changed,
    changes_between,
    lines_of,
)
from codetrial.repositories.patch_text import BadPatch, FilePatch, Hunk, read_patch
from codetrial.repositories.patches import Effort, apply_parts, apply_patch
from codetrial.repositories.placing import edited, places

_FROM_A_REPLY = "Edits as a model wrote them:\n\n"
_OPENS = r"^[<-]{5,9} ?SEARCH\b"
_BLOCK = re.compile(
    rf"(?ms){_OPENS}([^\n]*)\n((?:(?!{_OPENS}).)*?)^(?:[>+]{{5,9}} ?REPLACE|>{{7}} *$)"
)
_DIVIDER = re.compile(r"(?m)^={5,9} *\n")
_DIFF = re.compile(r"(?m)^(diff --git |--- .*\n\+\+\+ )")
_FENCE = re.compile(r"(?m)^( *)(`{3,})([^`\n]*)\n((?:.*\n)*?)\1\2[ \t]*$")
_ENVELOPE = re.compile(r"(?m)^\*\*\* (Update|Add|Delete) File: (.+)(?:\n\*\*\* Move to: (.+))?")
_PATH = re.compile(r"[\w./\\-]*\.\w+")
_ALONE = re.compile(r"(?i)[\s#*`]*(?:(?:new )?file(?:name)?:[\s*`]*)?([\w./\\-]+)[\s*`:]*")
_STEPS_FOR_A_FILE = 32


def read_edits(reply: str, files: Files) -> Answer:
    try:
        after = _Editor(files).read(final_answer(reply))
    except BadPatch as error:
        return Answer(status="compile_error", detail=printable(f"the edits do not apply: {error}"))
    if after is None:
        return Answer(status="no_code", detail="the reply holds no edit and no patch")
    return answer_from(files, after)


def patch_in(reply: str) -> Answer:
    """Where the source is not at hand, the reply is kept for `changes_in`."""
    text = final_answer(reply)
    if any(form.search(text) for form in (_BLOCK, _DIFF, _ENVELOPE, _FENCE)):
        return answer_with(_FROM_A_REPLY + text)
    return Answer(status="no_code", detail="the reply holds no patch")


def changes_in(files: Files, answer: str) -> Changes:
    """Raises BadPatch."""
    if not answer.startswith(_FROM_A_REPLY):
        return apply_patch(files, answer)
    if (after := _Editor(files).read(answer.removeprefix(_FROM_A_REPLY))) is None:
        raise BadPatch("the reply holds no edit")
    return changes_between(files, after)


class _Editor:
    def __init__(self, base: Files) -> None:
        self._base, self._files = base, dict(base)
        self._effort, self._last = Effort(), ""
        self._done: list[FilePatch] = []

    def read(self, text: str) -> Files | None:
        text = _ENVELOPE.sub(_git_header, _FENCE.sub(_unindented, text))
        position, has_blocks = 0, bool(_BLOCK.search(text))
        for block in [*_BLOCK.finditer(text), None]:
            before = text[position : block and block.start()]
            # Beside blocks, a diff that does not apply only illustrates them.
            with contextlib.suppress(*[BadPatch] * has_blocks):
                for patch in read_patch(before, recount=True) if _DIFF.search(before) else ():
                    self._apply(patch)
            if block:
                self._apply_block(f"{before}\n{block[1]}", block[2])
                position = block.end()
        self._apply_fences(text, alone=not self._done)
        return self._files if self._done else None

    def _apply(self, patch: FilePatch) -> None:
        self._effort.spend(_STEPS_FOR_A_FILE * (len(self._files) + len(self._done)))
        if self._done[-1:] == [patch]:
            return
        old, new, files = patch.old, patch.new, self._files
        if old and new and not patch.moves:
            name = new if new in files or not self._known(old) else old
            if name in files or any(hunk.side("-") for hunk in patch.hunks):
                old = new = self._known(name) or name
            else:
                old = None
        elif not old and new and patch.hunks:
            files = changed(files, {new: None})
        bare = dataclasses.replace(patch, old=old, new=new, hunks=[])
        files = changed(files, apply_parts(files, [bare], self._effort))
        if new and patch.hunks:
            data, mode = files[new]
            base = self._base.get(old or "", (data, mode))[0]
            files[new] = (edited(base, data, patch.hunks, new, self._effort), mode)
        self._files, self._last = files, new or ""
        self._done.append(patch)

    def _apply_block(self, before: str, body: str) -> None:
        """The text may have a line like the divider, so the longest search that fits is taken."""
        splits = [(body[: d.start()], body[d.end() :]) for d in _DIVIDER.finditer(body)]
        error = BadPatch("an edit names no file" if splits else "an edit has no =======")
        for old, new in reversed(splits):
            hunk = _hunk(old, new)
            for name in reversed(self._names(before, hunk)):
                if name not in self._files and old.strip():
                    raise BadPatch(f"there is no file {name!r}")
                try:
                    return self._apply(FilePatch(old=name, new=name, hunks=[hunk]))
                except BadPatch as failure:
                    error = failure
        raise error

    def _apply_fences(self, text: str, *, alone: bool) -> None:
        """Beside other edits, a listing of a file that is there only quotes it."""
        position = 0
        for fence in _FENCE.finditer(text):
            above = text[position : fence.start()].rstrip().rpartition("\n")[2]
            position, body = fence.end(), fence[4]
            if _BLOCK.search(body) or _DIFF.search(body):
                continue
            if fence[3] == "diff" or body.startswith("@@"):
                for patch in read_patch(f"--- ?\n+++ ?\n{body}", recount=True) if alone else ():
                    for hunk in patch.hunks:
                        if not (names := self._names(above, hunk)):
                            raise BadPatch("an edit names no file")
                        self._apply(FilePatch(old=names[-1], new=names[-1], hunks=[hunk]))
                continue
            for name in self._paths(above, body.partition("\n")[0]):
                if name not in self._base or (alone and _is_whole(body, self._base[name][0])):
                    self._apply(FilePatch(new=name, hunks=[_hunk("", body)]))
                    break

    def _names(self, before: str, hunk: Hunk) -> list[str]:
        """The files that an edit may be for, the likeliest last."""
        old = hunk.side("-")
        lines = [line[-500:] for line in before.splitlines() if not re.match(r"\s*(```|$)", line)]
        if lines and (name := self._alone(lines[-1], is_new=not old)):
            return [(old and self._known(name)) or name]
        paths = [_plain(path) for line in lines[-20:] for path in _PATH.findall(line)]
        if not old:
            last = _PATH.findall(lines[-1]) if lines else []
            fresh = [path for path in map(_plain, last) if path not in self._files]
            return fresh[:1] or paths[-1:] or [self._last] * bool(self._last)
        if named := list(filter(None, [self._last, *map(self._known, paths)])):
            return named
        mark = max(map(bytes.strip, old), key=len)
        self._effort.spend(sum(len(data) for data, _ in self._files.values()))
        fits = [n for n, (d, _) in self._files.items() if mark in d and places(d.splitlines(), old)]
        return fits if len(fits) == 1 else []

    def _alone(self, line: str, *, is_new: bool = False) -> str:
        """The file that a line names, if that is all it does. "Fix:" and `Cart.add` name none."""
        name = _plain(found[1]) if (found := _ALONE.fullmatch(line[-500:])) else ""
        is_path = _PATH.fullmatch(name) and (is_new or "/" in name or name.endswith(".py"))
        is_bare = is_new and name == line.strip() and not name.endswith(".")
        return name if is_path or is_bare or (name and self._known(name)) else ""

    def _known(self, name: str) -> str:
        """A model may leave out a file's folders, or put others before them."""
        self._effort.spend(len(self._files))
        parts = name[-500:].split("/")
        ends = ["/".join(parts[at:]) for at in range(len(parts))]
        found = [end for end in ends if end in self._files][:1]
        found = found or [each for each in self._files if each.endswith(f"/{name}")]
        return found[0] if len(found) == 1 else ""

    def _paths(self, above: str, first_line: str) -> Iterator[str]:
        """The files that a listing may be all of."""
        yield from filter(None, map(self._known, map(_plain, _PATH.findall(above[-500:]))))
        comment = first_line if first_line.startswith("#") else ""
        for name in filter(None, map(self._alone, (above, comment))):
            if name.endswith(".py") or "/" in name:
                yield name if "/" in name else self._known(name) or name


def _plain(path: str) -> str:
    return re.sub(r"^([ab.]|/\w+)/", "", path.replace("\\", "/"))


def _hunk(old: str, new: str) -> Hunk:
    """Blank lines at the ends of a search are only context, and need not be there."""
    minus, plus = lines_of(old if old.strip() else ""), lines_of(new)
    ends = []
    for end in (0, -1):
        blank = []
        while minus and plus and not minus[end].strip() and not plus[end].strip():
            blank.append(minus.pop(end))
            plus.pop(end)
        ends.append(blank)
    parts = zip(" -+ ", (ends[0], minus, plus, ends[1]), strict=True)
    return Hunk(-1, [(s, line.encode(errors="replace")) for s, part in parts for line in part])


def _is_whole(listing: str, data: bytes) -> bool:
    lines = set(data.decode(errors="replace").splitlines()) - {""}
    return 2 * len(lines.intersection(listing.splitlines())) >= len(lines) > 0


def _unindented(fence: re.Match[str]) -> str:
    """A fence in a list is indented with all that it holds."""
    is_edit = re.search(rf"(?m)^{fence[1]}(<{{5,9}} ?SEARCH|\+\+\+ )", fence[4])
    return re.sub(rf"(?m)^{fence[1]}", "", fence[0]) if is_edit else fence[0]


def _git_header(found: re.Match[str]) -> str:
    """For the format of OpenAI's apply_patch."""
    verb, name, moved = found.groups()
    old = "/dev/null" if verb == "Add" else f"a/{name}"
    new = "/dev/null" if verb == "Delete" else f"b/{moved or name}"
    rename = f"diff --git {old} {new}\nrename from {name}\nrename to {moved}\n" if moved else ""
    return f"{rename}--- {old}\n+++ {new}"
