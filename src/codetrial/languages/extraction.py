"""Takes the program that a chat reply ends up with, in the languages with braces."""

import re

from codetrial.core.tasks import Brief
from codetrial.languages.declarations import Declaration, declarations, members
from codetrial.languages.lexing import closed, masked, open_braces, substitute
from codetrial.languages.merging import with_missing
from codetrial.languages.names import language_named
from codetrial.languages.python.reply.merging import apply_diff
from codetrial.languages.replies import Block, final_answer, split_blocks

_MOST_BLOCKS = 64
_LONGEST_REPLY = 500_000
"""Past these, the model is in a loop."""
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
_HAS_MAIN = r"\bmain\s*\(|\bprocess\.std|\bconsole\.log\b"
_SHOWS = r"(?:console|assert)(?:\.\w+)*|main|describe|it|expect|\w*[tT]ests?\w*"
_DEMONSTRATION = re.compile(r"main|Main|[tT]est\w*")
_PLACEHOLDER = re.compile(r"\{\s*+(?:\.\.\.|…|(?:todo|unimplemented)!\(\s*\);?)?\s*+\}\s*;?\s*\Z")


def extract(reply: str, brief: Brief) -> str | None:
    """The whole program to grade, or None where the reply holds no code."""
    language, start = brief.language, brief.files.get(brief.answer_file, "")
    blocks = split_blocks(final_answer(reply)[:_LONGEST_REPLY])[-_MOST_BLOCKS:]
    pieces = _pieces(blocks, language, start)
    if not pieces:
        return None
    if brief.main_program or not (brief.entry_points or brief.stub or start):
        mains = [piece for piece in pieces if re.search(_HAS_MAIN, masked(piece, language))]
        return _last_whole(mains or pieces)
    given = [code for code in (start, closed(brief.stub, language)) if code.strip()]
    whole = [
        _in_its_class(piece, given, brief) if language == "java" else piece for piece in pieces
    ]
    wanted = set(brief.entry_points)
    known = set().union(*(_defined(code, language) for code in given))
    main = _last_defining(whole, wanted, language)
    if main is None and open_braces(brief.stub, language) > 0:
        bodies = [piece for piece in pieces if _is_body(piece, language)]
        if bodies:
            return closed(brief.stub + _last_whole(bodies), language)
    if main is None and (main := _last_defining(whole, known - {"main"}, language)) is None:
        # A reply that only shows the code in use is no new version of it.
        if start and not any(_defined(piece, language) - {"main", "Main"} for piece in whole):
            return None
        main = whole.index(_last_whole(whole))
    code = _without_demonstration(whole.pop(main), brief)
    needed = wanted | _defined(closed(brief.stub, language), language) - {"main"}
    return with_missing(code, [*reversed(whole), *given], needed, language)


def _pieces(blocks: list[Block], language: str, start: str) -> list[str]:
    kin = next((group for group in _KIN if language in group), set())
    fenced = [block for block in blocks if block.fenced]
    diffs = [block.text for block in fenced if block.language in ("diff", "patch") and start]
    unlabelled = [
        b.text for b in fenced if b.language in _UNLABELLED and re.search("[;{}]|=>|return", b.text)
    ]
    ours = [b.text for b in fenced if language_named(b.language) == language]
    related = [b.text for b in fenced if language_named(b.language) in kin]
    patched = [code for diff in diffs if (code := apply_diff(diff, start))]
    if ours:
        return [b.text for b in fenced if b.text in ours or b.text in unlabelled]
    prose = (_code_in(block.text) for block in blocks if not block.fenced)
    return related or unlabelled or patched or [code for code in prose if code]


def _code_in(prose: str) -> str:
    if not (first := _STARTS_CODE.search(prose)):
        return ""
    ends = [found.end() for found in _ENDS_CODE.finditer(prose, first.start())]
    return f"{prose[first.start() : ends[-1]]}\n" if ends else ""


def _last_whole(pieces: list[str]) -> str:
    """A short block after a long one is an excerpt, or a usage."""
    longest = max(map(len, pieces))
    return next(piece for piece in reversed(pieces) if 3 * len(piece) >= longest)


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
        (any(map(_has_a_body, parts)), number)
        for number, piece in enumerate(pieces)
        if (parts := [each for each in _parts(piece, language) if each.name in wanted])
    ]
    return max(found)[1] if found else None


def _has_a_body(part: Declaration) -> bool:
    is_empty = part.mask.count("{") == 1 and _PLACEHOLDER.search(part.mask)
    return bool(re.search("[{=]", part.mask)) and not is_empty


def _is_body(piece: str, language: str) -> bool:
    """Whether it goes on with the stub's open function."""
    if open_braces(piece, language) < 0:
        return True
    parts = [each for each in declarations(piece, language) if each.mask.strip()]
    if any(re.match(r"\s*return\b", each.mask) for each in parts):
        return True
    return language == "rust" and bool(parts) and not any(p.name or p.is_import for p in parts)


def _in_its_class(piece: str, given: list[str], brief: Brief) -> str:
    """Bare methods go into the task's class, and a class that stands in for it gets its name."""
    ours = next((p for code in given for p in declarations(code, "java") if p.is_type), None)
    parts = declarations(piece, "java")
    if ours is None or any(each.name == ours.name for each in parts):
        return piece
    if any(each.name and not each.is_type for each in parts):
        imports = "".join(each.text for each in parts if each.is_import)
        rest = "".join(each.text for each in parts if not each.is_import)
        return f"{imports}\nclass {ours.name} {{\n{rest.rstrip()}\n}}\n"
    for each in parts:
        if each.is_type and any(m.name in brief.entry_points for m in members(each)):
            return substitute(rf"\b{re.escape(each.name)}\b", ours.name, piece, "java")
    return piece


def _without_demonstration(code: str, brief: Brief) -> str:
    """Only a script runs its own. In the other languages a second `main` is left unused."""
    if brief.language not in ("javascript", "typescript"):
        return code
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
    shows = _DEMONSTRATION.fullmatch(last.name) or re.match(rf"\s*(?:{_SHOWS})\s*\(", last.mask)
    return code.removesuffix(last.text) if is_open and shows else code
