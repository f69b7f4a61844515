"""Finds the pieces of code in a reply, in the languages with braces."""

import re

from codetrial.core.records import Record
from codetrial.languages.declarations import declarations
from codetrial.languages.lexing import open_braces
from codetrial.languages.names import language_named
from codetrial.languages.python.reply.leads import is_correction, warns_against
from codetrial.languages.python.reply.merging import apply_diff
from codetrial.languages.replies import Block

_UNLABELLED = ("", "text", "plaintext", "code")
_KIN = ({"c", "cpp"}, {"javascript", "typescript"})
_STARTS_CODE = re.compile(
    r"(?m)^[ \t]*+(?:#\s*(?:include|define|pragma)|#!?\[|//|/\*|package \w+;?$|import [\w.({\"*]"
    r"|(?:const|let|var) [\w$\[{]|return\b|.*[{;][ \t]*+$|.*\)[ \t]*+\n[ \t]*+\{"
    r"|.{0,200}\)[ \t]*+\{.{0,400}\}$)"
)
_ENDS_CODE = re.compile(
    r"(?m)(?:[;}]|^[ \t]*+(?:return|const|console\.|\})[^\n]*+|^\w+\(.*\))[ \t]*+$"
)
_INLINE = re.compile(r"`([^`\n]{1,400}?(?:\)\s*=>|\{)[^`\n]{1,400}+)`")
_FINAL = re.compile(
    r"(?i)\b(?:final|correct(?:ed)?|fixed)(?: (?:answer|version|code|solution|function|program)"
    r"(?: is)?)?[^\w.]*$|\bcorrection[^\w.]*$"
)
_ASIDE = (
    r"(?i)\bif you\b|\b(?:can|could|may) also\b|\boptional"
    r"|^(?!.*\b(?:replace|should|fixed|corrected)\b).*\b(?:old|original|previous|buggy|was\W*$)"
)
_LONGEST_LEAD = 600


class Piece(Record):
    code: str
    lead: str = ""
    """The prose before it."""

    @property
    def revises(self) -> bool:
        """Whether it is given as a correction, and not as a choice or as what was there before."""
        last = re.split(r"[.!?;]\s", self.lead)[-1]
        return is_correction(self.lead) and not re.search(_ASIDE, last)

    @property
    def is_final(self) -> bool:
        """Whether the lead's last words call it the answer."""
        return bool(_FINAL.search(self.lead))


def pieces_of(blocks: list[Block], language: str, start: str) -> list[Piece]:
    """Those in the likeliest form, and any other that is called the answer."""
    kin = next((group for group in _KIN if language in group), set())
    found: list[tuple[str, Piece]] = []
    lead = ""
    for block in blocks:
        code, named = block.text, language_named(block.language)
        if not block.fenced:
            form, (code, lead) = _in_prose(block.text, language)
        elif named == language or named in kin:
            form = "ours" if named == language else "related"
        elif block.language in ("diff", "patch") and start:
            form, code = "patch", apply_diff(code, start) or ""
        else:
            is_code = block.language in _UNLABELLED and re.search("[;{}]|=>|return", code)
            form, code = "unlabelled", code if is_code else ""
        if code:
            found.append((form, Piece(code=code, lead=lead[-_LONGEST_LEAD:].strip())))
        lead = "" if block.fenced else block.text
    forms = {form for form, _ in found}
    order = ("ours", "related", "unlabelled", "patch", "prose", "inline")
    best = next((form for form in order if form in forms), "")
    taken = {best, "unlabelled"} if best == "ours" else {best}
    pieces = [piece for form, piece in found if form in taken or piece.is_final]
    return pieces[:1] + [p for p in pieces[1:] if not warns_against(p.lead.rpartition("\n")[2])]


def _in_prose(prose: str, language: str) -> tuple[str, tuple[str, str]]:
    """The form, the code and the words before it."""
    if first := _STARTS_CODE.search(prose):
        ends = [found.end() for found in _ENDS_CODE.finditer(prose, first.start())]
        if ends:
            return "prose", (f"{prose[first.start() : ends[-1]]}\n", prose[: first.start()])
    for span in reversed(list(_INLINE.finditer(prose))):
        parts = declarations(span[1], language)
        if parts[0].name and not open_braces(span[1], language) and "..." not in span[1]:
            return "inline", (f"{span[1]}\n", prose[: span.start()])
    return "", ("", "")
