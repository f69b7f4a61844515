"""The shape of a chat reply in any language: reasoning, prose and blocks of code."""

import re
from collections.abc import Iterator

from codetrial.core.records import Record
from codetrial.core.text import unix_newlines

_TRIPLE = r'''"""(?:[^"\\]|\\[\s\S]|"(?!""))*+"""|\'\'\'(?:[^'\\]|\\[\s\S]|'(?!''))*+\'\'\''''
# A quote after or inside a word is an apostrophe, unless the word is a string prefix.
_SINGLE = (
    r"""(?<!\\)"(?:[^"\\\n]|\\.)*+"|"""
    r"""(?:(?<![\w\\])|(?<=\b[rbfu])|(?<=\b[rbf]{2}))'(?:[^'\\\n]|\\.)*+"""
    r"(?:'(?![a-z])|(?<![A-Za-z])')"
)
_STRING = rf"(?P<triple>(?<!\\)(?:{_TRIPLE}))|{_SINGLE}"

_THOUGHT = r"(?i:think|thinking|thought|thoughts|reasoning|scratchpad|seed:think)"
_OPENS = rf"<{_THOUGHT}>|\[THINK\]|◁think▷|<\|begin_of_thought\|>|<\|channel\|>analysis"
_CLOSES = (
    rf"</{_THOUGHT}>|\[/THINK\]|◁/think▷|<\|end_of_thought\|>|<\|channel\|>final<\|message\|>"
    # What is left of that last one where special tokens are dropped.
    r"|(?<![\w ])assistantfinal"
)
# A comment may name a tag. One that follows a word with no space ends prose that had a # in it.
_COMMENT = rf"#(?:(?!{_OPENS}|(?<=[\w.!?])(?:{_CLOSES})).)*+(?:(?:{_OPENS}).*)?"
_REASONING = rf"(?P<opens>{_OPENS})|(?P<closes>{_CLOSES})|{_STRING}|{_COMMENT}|`[^`\n]{{1,80}}`"
_END_OF_TURN = (
    r"(?:<[|｜](?!end_of_thought|message)[\w▁]{1,30}[|｜]>|<(?:/s|eos|pad|end_of_turn)>"
    r"|</(?:output|response|final_answer|pre)>)\Z"
)

_CODE_START = r"(?:async def|def|class|import|from|return|function|fn|func|package)[ ]|@\w|#include"
_OPENER = (
    r"(?P<fence>`{3,}+|(?<!~)~{3,}+)"
    r"|(?P<tag>\[(?:PYTHON|CODE|BEGIN)\]|<(?:code|python|solution|answer)(?: [^<>\n]{0,80})?>)"
)
_CLOSER = (
    r"(?P<fence>`{3,}+|(?<!~)~{3,}+(?=[a-z]*+[ \t]*+$))"
    r"|(?P<tag>\[(?:/PYTHON|/CODE|DONE)\]|</(?:code|python|solution|answer)>)"
    rf"|^[ \t]*+(?://|\* ).*|{_STRING}|#.*"
)
_CHAT_OPENING = (
    r"(?:Here(?:'s|’s| is| are)|Sure[,!.]|Certainly[,!.]|Of course[,!.]|Below is|To solve|Let's"
    r"|I can(?:'t|’t|not)|I'm sorry|(?:The|This) (?:function|code|solution|problem) )"
)


class Block(Record):
    text: str
    fenced: bool
    """False for the prose between blocks, which can hold code too."""
    language: str = ""
    """The fence's label, in lower case."""


def looks_like_chat(text: str) -> bool:
    """Whether this reads as a chat reply, and not as the continuation of a prompt."""
    if re.match(rf"\s*(?:{_OPENS}|\[PYTHON\]|{_CHAT_OPENING})", text):
        return True
    # A base model can ramble into Markdown, but only after it has gone on with the code.
    continues = re.match(r"\n*(?:[ ]{2}|\t)", text)
    return not continues and bool(re.search(rf"(?m)^ {{0,3}}(?:```|~~~)|^(?:{_CLOSES})", text))


def final_answer(reply: str) -> str:
    """The reply without its reasoning, and with LF line ends. Tags in code are left alone."""
    text = re.sub(r"\x1b\[[0-9;]{0,20}m", "", unix_newlines(reply)).removeprefix("\ufeff")
    text = _without_end_tokens(text)
    if not re.search(f"{_OPENS}|{_CLOSES}", text):
        return text
    kept: list[str] = []
    start = position = 0
    mentioned = False
    while token := re.compile(_REASONING).search(text, position):
        position = token.end()
        if token["opens"] and _stands_apart(token, start):
            kept.append(text[start : token.start()])
            start = position = _end_of_reasoning(text, position)
        elif token["opens"]:
            mentioned = True
        elif token["closes"] and not mentioned and not _between_words(token):
            # Chat templates often put the opening tag in the prompt.
            kept, start = kept if start else [], position
    return "\n".join([*kept, text[start:]])


def _without_end_tokens(text: str) -> str:
    """From the end, since padding can repeat one thousands of times."""
    kept, end = len(text), len(text.rstrip())
    while token := re.compile(_END_OF_TURN).search(text, max(end - 40, 0), end):
        kept = end = token.start()
        while end and text[end - 1].isspace():
            end -= 1
    return text[:kept]


def _stands_apart(tag: re.Match[str], start: int) -> bool:
    before = tag.string[max(start, tag.start() - 20) : tag.start()].rstrip(" \t")
    return not before or before.endswith(("\n", ".", "!", ">", "assistant"))


def _between_words(tag: re.Match[str]) -> bool:
    before, after = _before(tag)[-2:], tag.string[tag.end() : tag.end() + 2]
    return bool(re.fullmatch(r"\w ", before) and re.match(r" [a-z]|[.,]", after))


def _end_of_reasoning(text: str, start: int) -> int:
    for closer in re.compile(_CLOSES).finditer(text, start):
        # Reasoning about code that handles such tags quotes them.
        before, after = text[closer.start() - 1], text[closer.end() : closer.end() + 1]
        quoted = after and after in "\"'`" and before in "\"'`?)"
        if text.startswith("```", closer.end()) or not (quoted or _between_words(closer)):
            return closer.end()
    return len(text)


def split_blocks(answer: str) -> list[Block]:
    """All of an answer, in order, as blocks of code and the prose between them."""
    return [block for block in _blocks(_without_quote_marks(answer)) if block.text.strip()]


def _without_quote_marks(answer: str) -> str:
    quoted_block = r"(?m)^> ?(?:```|~~~).*(?:\n>.*)++"
    return re.sub(quoted_block, lambda found: re.sub(r"(?m)^> ?", "", found[0]), answer)


def _blocks(text: str) -> Iterator[Block]:
    start = position = 0
    # A fence inside the docstring of unfenced code opens nothing.
    openers = re.compile(rf"{_OPENER}|(?P<triple>:\n[ \t]++r?(?:{_TRIPLE}))")
    while opener := openers.search(text, position):
        position = opener.end()
        if opener["triple"]:
            position = opener.start() + 1 if _runs_into_next_block(opener) else position
        elif opening := _opening(opener):
            language, code_start = opening
            code_end, position = _closing(opener, code_start)
            yield Block(text=text[start : opener.start()], fenced=False)
            code = _tidied(text[code_start:code_end], opener)
            yield Block(text=code, fenced=True, language=language)
            start = position
    yield Block(text=text[start:], fenced=False)


def _before(mark: re.Match[str]) -> str:
    """What precedes a mark on its line. Bounded, since one line can hold a million marks."""
    return mark.string[max(0, mark.start() - 80) : mark.start()].rpartition("\n")[2]


def _opening(opener: re.Match[str]) -> tuple[str, int] | None:
    """The label and where the code starts; None for a mark that prose only mentions."""
    rest = opener.string[opener.end() : opener.end() + 200].partition("\n")[0]
    before = _before(opener).strip()
    if re.match(rf" *(?:{_CODE_START})", rest) and not re.search(r"\w$", before):
        return "", opener.end() + len(rest) - len(rest.lstrip())
    if opener["tag"]:
        inline = (before or not rest.startswith("  ")) and rest.strip()
        return None if inline else ("", opener.end())
    label = re.match(r" *\{?\.?([\w+#-]*)", rest)
    language, after = (label[1].lower(), rest[label.end() :]) if label else ("", rest)
    if language and re.match(rf" +(?:{_CODE_START})", after):
        return language, opener.end() + len(rest) - len(after.lstrip())
    if language in ("markdown", "md") or "`" in after or re.match(r" *[\^~]", after):
        return None
    starts_line = re.fullmatch(r"(?:[-*+]|\d+[.)])?", before)
    ends_line = not after.strip() and (language or before.endswith((":", ".", ">", "]")))
    return (language, opener.end() + len(rest)) if starts_line or ends_line else None


def _closing(opener: re.Match[str], position: int) -> tuple[int, int]:
    """Where the code ends, and where the prose goes on."""
    text, fence = opener.string, opener["fence"]
    closers = re.compile(_CLOSER, re.MULTILINE)
    while token := closers.search(text, position):
        position = token.end()
        if token["triple"] and _runs_into_next_block(token):
            position = token.start() + 3
        elif token["tag"] and not fence:
            return token.start(), token.end()
        elif token["fence"] and not fence:
            return token.start(), token.start()
        elif token["fence"] and token["fence"][0] == fence[0]:
            reopens = re.compile(r"[a-z][a-z+3]*+[ \t]*+\n").match(text, token.end())
            return token.start(), token.start() if reopens else token.end()
    return len(text), len(text)


def _runs_into_next_block(string: re.Match[str]) -> bool:
    """Whether a docstring was never closed, and its seeming end opens a later one."""
    inside = string[0][:-3].rstrip(" \t")
    return "```" in inside and inside.endswith(":\n")


def _tidied(code: str, opener: re.Match[str]) -> str:
    code = code.removeprefix("\n").rstrip() + "\n"
    if opener[0].startswith("<code") and not re.search("[<>]", code):
        import html

        code = re.sub(r"&(?:lt|gt|amp|quot|#39|#x27);", lambda e: html.unescape(e[0]), code)
    # As in Markdown, a block in a list loses the list's indentation.
    margin = re.sub(r"[-*+\d.)]", " ", _before(opener))
    if margin.isspace() and code.startswith(margin):
        return re.sub(rf"(?m)^{margin}", "", code)
    return code
