"""The blocks of code in a reply, fenced or not.

`languages.replies.split_blocks` reads quotes and comments as Python does, and unwraps Markdown.
Here a page or a Markdown document is itself a program, and may hold fences of its own.
"""

import re
import textwrap

from codetrial.arena.previews.guessing import guess_language, is_prose, starts_code
from codetrial.core.records import Record
from codetrial.languages.replies import final_answer

_MOST_BLOCKS = 100
_OPENER = re.compile(
    r"(?P<before>[ \t>]*+(?:(?:[-*+]|\d+[.)]) +)?|[^`]{1,200}[:.] ?)"
    r"(?P<fence>`{3,}+|~{3,}+)[ \t]*+\{?\.?(?P<tag>[\w+#-]*+)(?P<rest>[^`]*+)"
)
_FENCE = re.compile(r"[ \t>]*+(?P<fence>`{3,}+|~{3,}+)[ \t]*+(?P<tag>[\w+#-]*+)[ \t]*+")
_PAGE = re.compile(r"(?i)\s*<(?:!doctype|html)")
_RULE = re.compile(r"\s*+(?:[-─–—━═_]{8,}+|[-─–—━]{3,}+[^-─–—━\n]{1,60}[-─–—━]{3,}+)\s*+")
_FILE = re.compile(
    r"(?<![\w./-])((?:[\w-]{1,40}/){0,4}[\w-]{1,40}(?:\.module)?"
    r"\.(?:py|html?|css|m?js|jsx|tsx?|vue|json|csv|txt|h|hpp|c|cpp|java|go|rs))(?![\w/(-])"
)
_LIBRARY = re.compile(
    r"(?i)(?<![\w./-])(?:node|three|p5|d3|chart|vue|react|next|matter|tone)\.js\b"
)
"""In a sentence, these are not the name of the file that follows."""
_LANGUAGES = {
    "python": "py py3 python python2 python3 ipython pygame streamlit gradio",
    "javascript": "js mjs cjs javascript node nodejs es6 ecmascript jsx react reactjs next nextjs",
    "typescript": "ts typescript tsx",
    "html": "htm html html5 xhtml svg vue vuejs",
    "markdown": "md markdown mermaid mmd",
    "cpp": "cpp c++ cc cxx hpp",
    "c": "c h",
    "go": "go golang",
    "rust": "rs rust",
    "shell": "bash sh shell zsh powershell pwsh ps1 console terminal cmd bat",
    "": "text txt plain plaintext code output",
}
_BY_TAG = {tag: language for language, tags in _LANGUAGES.items() for tag in tags.split()}


class Block(Record):
    code: str
    language: str
    """Empty for text that is in no language that we can tell."""
    tag: str = ""
    file: str = ""
    """The name that the reply gives it."""


def find_blocks(reply: str) -> list[Block]:
    lines = final_answer(reply).split("\n")
    blocks, prose = _split_at_fences(lines)
    if any(block.language not in ("", "shell") for block in blocks):
        return blocks
    return blocks + _unfenced(prose)


def _split_at_fences(lines: list[str]) -> tuple[list[Block], list[str]]:
    blocks: list[Block] = []
    prose: list[str] = []
    at = 0
    while at < len(lines) and len(blocks) < _MOST_BLOCKS:
        opener = _OPENER.fullmatch(lines[at])
        if opener:
            body, after = _fenced_lines(lines, at + 1, opener)
            if ">" in opener["before"] and not opener["before"].strip(" \t>"):
                body = [re.sub(r"^[ \t]*> ?", "", line) for line in body]
            heading = "\n".join(lines[max(0, at - 2) : at]).strip().rpartition("\n")[2]
            blocks.append(_block(body, opener["tag"].lower(), opener["rest"], heading))
            prose.append("-" * 8)
            at = after
        else:
            prose.append(lines[at])
            at += 1
    return [block for block in blocks if block.code.strip()], prose


def _fenced_lines(lines: list[str], start: int, opener: re.Match[str]) -> tuple[list[str], int]:
    """A block's lines, and where the reply goes on. A block that is cut off runs to the end."""
    fence, nested = opener["fence"], 0
    document = opener["tag"].lower() in ("md", "markdown")
    for at in range(_end_of_literals(lines, start), len(lines)):
        line = lines[at].rstrip()
        found = _FENCE.fullmatch(line)
        if found and found["fence"].startswith(fence):
            if found["tag"] and not document:
                return lines[start:at], at
            nested += 1 if found["tag"] else -1
            if nested < 0:
                return lines[start:at], at + 1
        elif not document and re.search(rf"[>;)}}]{fence}$", line):
            return [*lines[start:at], line.removesuffix(fence)], at + 1
    return lines[start:], len(lines)


def _end_of_literals(lines: list[str], start: int) -> int:
    """Skips to the first fence that is outside any triple quotes and any unfinished page."""
    page = start < len(lines) and _PAGE.match(lines[start])
    first, quotes = None, 0
    for at in range(start, len(lines)):
        line = lines[at]
        if page and "</html>" in line.lower():
            return at
        if page and first is not None and _PAGE.match(line):
            break
        if _FENCE.fullmatch(line):
            first = at if first is None else first
            if not page and quotes % 2 == 0:
                # After an unclosed quote, the next even count is inside some later block.
                return at if quotes == 0 or _closes_cleanly(lines[first:at]) else first
        elif first is None and not page and line.rstrip().endswith("```"):
            return start
        quotes += line.count('"""') + line.count("'''")
    return start if first is None else first - 1


def _closes_cleanly(lines: list[str]) -> bool:
    """Whether the fences that a string seems to hold come in pairs of opener and closer."""
    tags = [bool(found["tag"]) for line in lines if (found := _FENCE.fullmatch(line))]
    return len(tags) % 2 == 0 and not any(tags[1::2])


def _block(lines: list[str], tag: str, rest: str = "", heading: str = "") -> Block:
    code = textwrap.dedent("\n".join(lines)).strip("\n").rstrip() + "\n"
    first = code.partition("\n")[0]
    comment = first if re.match(r"#(?!include|!)|//|/\*|<!--", first) else ""
    if len(heading.split()) > 3:
        heading = _LIBRARY.sub("", heading)
    named = (_FILE.findall(text[-200:]) for text in (tag + rest, comment, heading))
    file = next((names[-1] for names in named if names), "")
    if rest.startswith((".", "/")) and file:
        tag = file.rpartition(".")[2]
    language = _BY_TAG.get(tag, tag)
    if not tag or tag in ("code", "xml"):
        language = guess_language(code) or language
    return Block(code=code, language=language, tag=tag, file=file)


def _unfenced(lines: list[str]) -> list[Block]:
    """Code that is set off by ruled lines, or by nothing."""
    parts: list[list[str]] = [[]]
    in_page = False
    for line in lines:
        if _RULE.fullmatch(line) and not in_page and not line.startswith("    "):
            parts.append([])
        else:
            parts[-1].append(line.replace("\u2003", "  ").replace("\xa0", " "))
            in_page = (in_page or "<html" in line[:20]) and "</html>" not in line
    runs = [run for part in parts for run in _runs_of_code(part)][:_MOST_BLOCKS]
    return [block for run in runs if (block := _block(run, "")).language]


def _runs_of_code(lines: list[str]) -> list[list[str]]:
    runs: list[list[str]] = []
    inside, quotes, open_tags = False, 0, 0
    for line in lines:
        if inside and not quotes % 2 and open_tags <= 0 and is_prose(line, runs[-1][0]):
            inside = False
        elif not inside and starts_code(line):
            inside, quotes, open_tags = True, 0, 0
            runs.append([])
        if inside:
            runs[-1].append(line)
            quotes += line.count('"""') + line.count("'''")
            open_tags += len(re.findall(r"<(?:html|body|div|svg|template)\b|^\s*/\*", line))
            open_tags -= len(re.findall(r"</(?:html|body|div|svg|template)>|\*/\s*$", line))
            open_tags = max(open_tags, 0)
    return runs
