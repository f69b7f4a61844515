"""Follows a reply's drafts and corrections, in the languages with braces."""

import re
from collections.abc import Callable

from codetrial.languages.declarations import Declaration, declarations
from codetrial.languages.excerpts import ELIDED, without_excerpts
from codetrial.languages.java_classes import in_a_class_of
from codetrial.languages.lexing import masked
from codetrial.languages.merging import overlaid, with_missing
from codetrial.languages.pieces import Piece

_HAS_MAIN = r"\bmain\s*\(|\bprocess\.std|\bconsole\.log\b"
_READS = re.compile(
    r"\bcin\b|\b(?:f?scanf|getchar\w*|f?gets|fread|getline|readFileSync)\b|\b[sS]tdin\b"
    r"|\bSystem\.in\b|\bfmt\.F?[sS]can"
)
_WRITES = re.compile(r"\bmain\s*\(|\bprocess\.stdout|\bconsole\.log\b")
_TRIES_IT = re.compile(r"(?i)\b(?:examples?|test\w*|usage|try it)\b[^.\n]*$")
DEMONSTRATION = re.compile(r"main|Main|[tT]est\w*")
_PLACEHOLDER = re.compile(r"\{\s*+(?:\.\.\.|…|(?:todo|unimplemented)!\(\s*\);?)?\s*+\}\s*;?\s*\Z")


def main_program(pieces: list[Piece], language: str) -> str:
    masks = [masked(piece.code, language) for piece in pieces]
    mains = [number for number, mask in enumerate(masks) if re.search(_HAS_MAIN, mask)]
    if not mains:
        return last_whole([piece.code for piece in pieces])
    main = mains[0]
    for number in mains[1:]:
        main = number if _supersedes(pieces[number], pieces[main], language) else main
    parts = declarations(pieces[main].code, language)
    # A whole program owes nothing to a draft. Scripts are whole without any import.
    is_whole = language in ("javascript", "typescript") or any(each.is_import for each in parts)
    kept = [n for n in range(len(pieces)) if n == main or n not in mains or not is_whole]

    def in_place(code: str) -> str:
        return in_a_class_of(parts, code) if language == "java" else code

    code, others = with_later_changes(
        pieces[main].code, [pieces[n] for n in kept], kept.index(main), language, in_place
    )
    merged = with_missing(code, others, [], set(), language) if others else code
    return code if merged.split() == code.split() else merged


def _supersedes(new: Piece, old: Piece, language: str) -> bool:
    """Whether a later main program is another answer, and not an excerpt or a usage."""
    mask = masked(new.code, language)
    reads, did_read = _READS.search(mask), _READS.search(masked(old.code, language))
    if new.is_final and not ELIDED.search(new.code):
        return True
    if did_read and not reads and _TRIES_IT.search(new.lead):
        return False
    if 3 * len(new.code) >= len(old.code):
        return True
    is_quoted = "".join(mask.split()) in "".join(masked(old.code, language).split())
    return bool(reads and _WRITES.search(mask) and not is_quoted and not ELIDED.search(new.code))


def with_later_changes(
    code: str, pieces: list[Piece], main: int, language: str, in_place: Callable[[str], str]
) -> tuple[str, list[str]]:
    """The code with the helpers that were revised after it, and the other pieces, last first."""
    others = []
    for number, piece in enumerate(pieces):
        if number > main and piece.revises:
            shown = (each.text for each in declarations(piece.code, language) if _is_new(each))
            code = overlaid(code, declarations(in_place("".join(shown)), language), language)
    for number, piece in reversed(list(enumerate(pieces))):
        if number != main:
            others.append(in_place(without_excerpts(piece.code, code, language)))
    return code, others


def _is_new(part: Declaration) -> bool:
    """Whether it is a definition in full, and no part of a demonstration."""
    if not part.name or DEMONSTRATION.fullmatch(part.name) or ELIDED.search(part.bare):
        return False
    return has_a_body(part) or part.bare.startswith("#")


def last_whole(pieces: list[str]) -> str:
    """A short block after a long one is an excerpt, or a usage."""
    longest = max(map(len, pieces))
    return next(piece for piece in reversed(pieces) if 3 * len(piece) >= longest)


def has_a_body(part: Declaration) -> bool:
    is_empty = part.mask.count("{") == 1 and _PLACEHOLDER.search(part.mask)
    return bool(re.search("[{=]", part.mask)) and not is_empty
