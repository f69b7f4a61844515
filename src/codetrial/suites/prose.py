"""Finds the prose in a prompt: in Markdown, and in the docstrings and comments of its code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_FENCE = re.compile(r"\s*(`{3,}|~{3,})(\w*)")
_TRIPLE = re.compile("\"\"\"|'''")
_OPENS_DOCSTRING = re.compile(r"\s*[rRuU]?(\"\"\"|''')")
_QUOTED = re.compile(
    r"(`+).+?\1|\"[^\"]*\"|(?<!\w)'.*?'(?!\w)|“.*?”|‘.*?’|\$.+?\$|\[.*\]|\{.*\}|\w\(.*\)|<\S.*?>"
)
_WORD = re.compile(r"(?<![^\s(])[a-z]+(?=[.,;:!?)]*(\s|$))")
_CODE_LIKE = re.compile(r">>>|=>|->|➞|==|^\W*(assert|def|import|from \S+ import|\w+ *=)\s|^\s*\|")
_STARTS_EXAMPLES = re.compile(
    r"^\W*(for )?(examples?|samples?)( ?(\d+|inputs?|outputs?))*\W*$|\bexamples?:\s*$|>>>", re.I
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Line:
    text: str
    words: list[re.Match[str]]
    """Plain lower-case ones, outside quotes and brackets."""
    gaps: list[int]
    """Where one space stands between two of them."""
    continuation: str
    """What a line split off from this one must begin with."""
    may_break: bool


def prose_lines(lines: list[str], is_code: bool) -> list[tuple[int, Line]]:
    found = []
    in_examples, open_quote = False, ""
    for number, prefix in _code_text(lines, 0) if is_code else _markdown_text(lines):
        text = lines[number]
        if prefix is None:
            in_examples, open_quote = False, ""
            continue
        in_examples |= bool(_STARTS_EXAMPLES.search(text))
        bare = open_quote + _TRIPLE.sub("   ", text)[len(open_quote) :]
        masked = _QUOTED.sub(lambda quoted: "\0" * len(quoted[0]), bare)
        # A quotation may go on in the next line. One that ends in neither is a stray mark.
        unclosed = re.search(r"[`\"]", masked)
        open_quote = unclosed[0] if unclosed and not (open_quote and unclosed.start() == 0) else ""
        words = list(_WORD.finditer(masked[: unclosed.start() if unclosed else None]))
        if in_examples or _CODE_LIKE.search(masked) or len(words) < 2:
            continue
        starts = {word.start() for word in words}
        gaps = [w.end() for w in words if w.end() + 1 in starts and text[w.end()] == " "]
        heading = prefix.strip() != "#" and text.startswith("#")
        line = Line(text=text, words=words, gaps=gaps, continuation=prefix, may_break=not heading)
        found.append((number, line))
    return found


def _indent(text: str) -> str:
    return text[: len(text) - len(text.lstrip())]


def _markdown_text(lines: list[str]) -> Iterator[tuple[int, str | None]]:
    """Each line, with its prefix where it is text and None where it is not."""
    number = 0
    while number < len(lines):
        text = lines[number]
        if fence := _FENCE.match(text):
            rest = range(number + 1, len(lines))
            end = next((n for n in rest if lines[n].strip().startswith(fence[1])), len(lines))
            if fence[2] in ("python", "py"):
                yield from _code_text(lines[number + 1 : end], number + 1)
            yield number, None
            number = end
        elif not text.startswith(("    ", "\t")):
            yield number, _indent(text)
        number += 1


def _code_text(lines: list[str], offset: int) -> Iterator[tuple[int, str | None]]:
    closer, is_docstring, may_open = "", False, True
    for number, text in enumerate(lines, offset):
        if closer:
            yield number, _indent(text) if is_docstring else None
            closer = "" if closer in text else closer
        elif mark := _TRIPLE.search(text):
            # Any other string is a literal.
            is_docstring = may_open and bool(_OPENS_DOCSTRING.match(text))
            yield number, _indent(text) if is_docstring else None
            closer = mark[0] if text.count(mark[0]) % 2 else ""
        else:
            yield number, f"{_indent(text)}# " if text.lstrip().startswith("# ") else None
        if text.strip() and not closer:
            may_open = text.rstrip().endswith(":") or text.lstrip().startswith(("import", "from"))


def identifiers(code: str) -> set[str]:
    """Every word of the code but those of its prose."""
    lines = code.split("\n")
    text = {number for number, prefix in _code_text(lines, 0) if prefix is not None}
    return {w for n, line in enumerate(lines) if n not in text for w in re.findall(r"\w+", line)}


def quoted_words(prompt: str) -> set[str]:
    spans = (
        found[0] for line in prompt.split("\n") for found in _QUOTED.finditer(_TRIPLE.sub("", line))
    )
    return {word for span in spans for word in re.findall(r"\w+", span)}
