"""Takes the program that a chat reply ends up with, in the languages with braces."""

import re

from msgspec.structs import replace

from codetrial.core.tasks import Brief
from codetrial.languages.declarations import Declaration, declarations, members
from codetrial.languages.drafts import (
    DEMONSTRATION,
    has_a_body,
    last_whole,
    main_program,
    with_later_changes,
)
from codetrial.languages.java_classes import in_its_class
from codetrial.languages.lexing import closed, open_braces, substitute
from codetrial.languages.merging import with_missing
from codetrial.languages.pieces import Piece, pieces_of
from codetrial.languages.replies import final_answer, split_blocks

_MOST_BLOCKS = 64
_LONGEST_REPLY = 500_000
"""Past these, the model is in a loop."""
_PRINTS = re.compile(
    r"\s*+(?:(?:std::)?cout\s*<<|(?:printf|assert|fmt\.\w+|System\.out\.\w+)\s*\("
    r"|(?:assert\w*|println)!)"
)
_LOADS_A_NEIGHBOUR = re.compile(r"""[^=]*+=\s*+require\(\s*['"]\.""")
_SHOWS = r"(?:console|assert)(?:\.\w+)*|main|describe|it|expect|\w*[tT]ests?\w*"
_STANDARD_HEADERS = ("assert.h", "ctype.h", "limits.h", "math.h", "stdio.h", "stdlib.h", "string.h")


def extract(reply: str, brief: Brief) -> str | None:
    """The whole program to grade, or None where the reply holds no code."""
    language, start = brief.language, brief.files.get(brief.answer_file, "")
    blocks = split_blocks(final_answer(reply)[:_LONGEST_REPLY])[-_MOST_BLOCKS:]
    if not (pieces := pieces_of(blocks, language, start)):
        return None
    if brief.main_program or not (brief.entry_points or brief.stub or start):
        return main_program(pieces, language)
    given = [code for code in (start, closed(brief.stub, language)) if code.strip()]
    pieces = [replace(p, code=_without_neighbours(p.code, pieces, brief)) for p in pieces]

    def in_place(code: str) -> str:
        return in_its_class(code, given, brief) if language == "java" else code

    whole = [in_place(piece.code) for piece in pieces]
    wanted = set(brief.entry_points)
    known = set().union(*(_defined(code, language) for code in given))
    main = _last_defining(whole, wanted, language)
    if open_braces(brief.stub, language) > 0:
        later = pieces if main is None else filter(_offers_a_body, pieces[main + 1 :])
        if bodies := [piece.code for piece in later if _is_body(piece.code, language)]:
            answer = closed(brief.stub + last_whole(bodies), language)
            if main is None:
                return answer
            return with_missing(answer, [whole[main]], [], set(), language)
    if main is None and (main := _last_defining(whole, known - {"main"}, language)) is None:
        # A reply that only shows the code in use is no new version of it.
        if start and not any(_defined(piece, language) - {"main", "Main"} for piece in whole):
            return None
        main = whole.index(last_whole(whole))
    code = _without_demonstration(whole[main], brief)
    code, others = with_later_changes(code, pieces, main, language, in_place)
    needed = wanted | _defined(closed(brief.stub, language), language) - {"main"}
    return with_missing(code, others, given, needed, language)


def _offers_a_body(piece: Piece) -> bool:
    """After a whole function, loose statements are an excerpt unless the lead says otherwise."""
    said = re.search(r"(?i)\bfinal answer\b|\b(?:only|just) the (?:function )?body\b", piece.lead)
    return bool(said and piece.is_final)


def _without_neighbours(code: str, pieces: list[Piece], brief: Brief) -> str:
    """The reply's blocks become one file, so that none loads another."""
    language = brief.language
    if language in ("javascript", "typescript"):
        for name in map(re.escape, brief.entry_points):
            exported = rf"(?m)^module\.exports\s*=\s*(?=function\s+{name}\b)"
            code = substitute(exported, "", code, language)
        parts = declarations(code, language)
        return "".join(each.text for each in parts if not _LOADS_A_NEIGHBOUR.match(each.bare))
    named = " ".join(re.sub(r"#\s*include.*", "", f"{p.lead}\n{p.code}") for p in pieces)

    def unless_shown(line: re.Match[str]) -> str:
        return "" if line[1] in named and line[1] not in _STANDARD_HEADERS else line[0]

    return re.sub(r'(?m)^#include "(\w+\.h(?:pp)?)"', unless_shown, code)


def _parts(code: str, language: str) -> list[Declaration]:
    """In Java, with the members of each class."""
    parts = declarations(code, language)
    if language == "java":
        parts += [member for each in parts if each.is_type for member in members(each)]
    return parts


def _defined(code: str, language: str) -> set[str]:
    return {each.name for each in _parts(code, language) if each.name}


def _last_defining(pieces: list[str], wanted: set[str], language: str) -> int | None:
    """One that only restates a signature counts where no other does."""
    found = [
        (any(map(has_a_body, parts)), number)
        for number, piece in enumerate(pieces)
        if (parts := [each for each in _parts(piece, language) if each.name in wanted])
    ]
    return max(found)[1] if found else None


def _is_body(piece: str, language: str) -> bool:
    """Whether it goes on with the stub's open function."""
    if open_braces(piece, language) < 0:
        return True
    parts = [each for each in declarations(piece, language) if each.mask.strip()]
    if any(re.match(r"\s*return\b", each.mask) for each in parts):
        return True
    return language == "rust" and bool(parts) and not any(p.name or p.is_import for p in parts)


def _without_demonstration(code: str, brief: Brief) -> str:
    """A script would run its own, and elsewhere only a second `main` would compile."""
    shown = _PRINTS
    if brief.language in ("javascript", "typescript"):
        calls = "|".join([_SHOWS, *map(re.escape, brief.entry_points)])
        shown = re.compile(rf"\s*(?:{calls})\s*\(")
    return "".join(e.text for e in declarations(code, brief.language) if not shown.match(e.mask))


def without_cut_off_demonstration(code: str, language: str) -> str:
    """A completion can run on into a `main` or a test, and meet its token limit there."""
    parts = declarations(code, language)
    if language == "java" and parts and parts[-1].is_type and parts[-1].name != "Main":
        parts = members(parts[-1]) if open_braces(code, language) > 0 else []
    if not parts or not code.endswith((last := parts[-1]).text):
        return code
    is_open = sum(map(last.mask.count, "({[")) > sum(map(last.mask.count, ")}]"))
    shows = DEMONSTRATION.fullmatch(last.name) or re.match(rf"\s*(?:{_SHOWS})\s*\(", last.mask)
    return code.removesuffix(last.text) if is_open and shows else code
