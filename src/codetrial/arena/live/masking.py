"""Takes models' names out of replies, until the vote.

Every entrant's names go from every reply, or the gaps would show who wrote it. What stands in is
an identifier, and in code another for each name, so that a program still runs.
"""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

from codetrial.arena.live.settings import Entrant
from codetrial.arena.previews.blocks import find_blocks

MASK = "REDACTED"

# By a pattern for the model's name: words that mean nothing else, and words that also do.
_FAMILIES = {
    r"gpt|^o\d|codex": (("ChatGPT", "GPT", "Open AI"), ("Codex",)),
    r"claude": (("Claude", "Anthropic"), ("Opus", "Sonnet", "Haiku")),
    r"gemini|gemma": (("DeepMind",), ("Gemini", "Gemma", "Google")),
    r"llama": (("Meta AI", "Code Llama"), ("Llama", "LLaMA", "Meta")),
    r"qwen|qwq": (
        ("Qwen", "QwQ", "Tongyi", "Alibaba Cloud", "Alibaba", "通义千问", "阿里云", "阿里巴巴"),
        (),
    ),
    r"deepseek": (("DeepSeek", "深度求索"), ()),
    r"stral|mixtral": (("Mistral AI", "Mixtral", "Codestral", "Devstral"), ("Mistral",)),
    r"smollm": (("SmolLM", "Hugging Face"), ()),
    r"grok": (("xAI",), ("Grok",)),
    r"kimi": (("Moonshot AI",), ("Kimi", "Moonshot")),
    r"glm": (("ChatGLM", "Zhipu"), ("GLM",)),
    r"\bphi": ((), ("Phi", "Microsoft")),
    r"granite": ((), ("Granite", "IBM")),
    r"command": (("Cohere",), ()),
    r"starcoder": (("StarCoder", "BigCode"), ()),
    r"nemotron": (("Nemotron",), ("NVIDIA",)),
}
_SHORTEST_DISTINCT = 5
"""A shorter name, such as `o1` or `phi`, may well be a variable."""
_EVERYDAY = re.compile(
    r"(?i)alpha|gamma|delta|small|medium|large|right|first|second|strong|random|default|simple|basic"
    r"|local|model|code|coder|chat|text|test|command|python|open|deep|fast|tiny|big|new|old|our|the"
)
"""Taking one of these out of a program could break it."""
_GAP = r"[\s_./:*\\‐-―-]{0,2}"
_EDITION = (
    r"(?:(?:[ _‐-―-]?v?\d{1,8}(?:\.\d{1,3})?[a-z]?|:(?:\d{1,3}(?:\.\d)?[bm]|latest)"
    r"|[ _‐-―-](?:instruct|chat|coder|mini|nano|pro|flash|lite|turbo|max|plus|small|medium|large"
    r"|latest|preview|opus|sonnet|haiku|r1))(?![a-z0-9])){0,6}"
)
"""After a colon only a tag such as `:8b`, since `{claude:90}` is a key and its value."""
_HUMP = r"(?-i:(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]))"
"""Between the words of `myClaudeBot` or `GPTDemo`."""
_CLAIM = (
    r"(?:\b(?:I am|I['’]m|name is|called|author|model|(?:made|created|developed|trained|built"
    r"|generated|written|powered|coded|designed|crafted)(?: with \S{1,12})? (?:by|with|at))\b"
    r"|(?:©|&copy;)(?: \d{4})?)[ :*\"'`]{1,4}"
)


class Mask:
    def __init__(self, entrants: Sequence[Entrant]) -> None:
        names = {name for each in entrants for name in _names_of(each.model)}
        distinct = {n for n in names if len(n) >= _SHORTEST_DISTINCT and not _EVERYDAY.fullmatch(n)}
        distinct.update(name for each in entrants for name in each.hide)
        stems = (re.match(r"[^\W\d_]{3,}", each.model.rpartition("/")[2]) for each in entrants)
        ambiguous = {stem[0] for stem in stems if stem and not _EVERYDAY.fullmatch(stem[0])}
        ambiguous |= names - distinct
        for pattern, (own, shared) in _FAMILIES.items():
            if any(re.search(pattern, each.model.partition("/")[2].lower()) for each in entrants):
                distinct.update(own)
                ambiguous.update(shared)
        known = [word for own, shared in _FAMILIES.values() for word in (*own, *shared)]
        self._anywhere = re.compile(_any_of(distinct, edge=_HUMP), re.IGNORECASE)
        self._in_prose = re.compile(_any_of(ambiguous), re.IGNORECASE)
        anyone = _any_of([*ambiguous, *known])
        self._claimed = re.compile(f"({_CLAIM}){anyone}(?: {anyone})?", re.IGNORECASE)
        self._tail = max(map(len, [*distinct, *known])) + 16

    def apply(self, text: str) -> str:
        numbers: dict[str, int] = {}

        def stand_in(name: re.Match[str]) -> str:
            number = numbers.setdefault(name[0], len(numbers) + 1)
            return f"{MASK}_{number}" if number > 1 else MASK

        parts = (
            self._anywhere.sub(stand_in, part)
            if is_code
            else self._in_prose.sub(MASK, self._anywhere.sub(MASK, part))
            for is_code, part in _code_and_prose(text)
        )
        return self._claimed.sub(rf"\1{MASK}", "\n".join(parts))

    def so_far(self, text: str) -> str:
        """Of a reply still being written, whose end may be the start of a name."""
        return self.apply(text)[: -self._tail]


def _code_and_prose(text: str) -> Iterator[tuple[bool, str]]:
    """Runs of lines. Code is whatever could be run as such, with or without fences."""

    def bare(line: str) -> str:
        return " ".join(line.split()).strip("> `~")

    code = {bare(line) for block in find_blocks(text) for line in block.code.split("\n")}
    for is_code, lines in itertools.groupby(text.split("\n"), lambda line: bare(line) in code):
        yield is_code, "\n".join(lines)


def _names_of(model: str) -> Iterator[str]:
    """`local/Owner/Big-7B-Chat` is also Owner, Big-7B-Chat and Big-7B."""
    provider, _, path = model.partition("@")[0].partition("/")
    *owners, name = path.rstrip("/").split("/")
    yield from (model, f"{provider}/{path}")
    if len(owners) == 1 and owners[0].strip(".~"):
        yield from (path, owners[0])
    starts = [name[: gap.start()] for gap in re.finditer(r"[-_:]", name)]
    # A plain first word is only ambiguous: see Mask.
    starts = [start for start in starts if re.search(r"[-_\d]|[a-z][A-Z]", start)]
    yield from (each for each in (name, *starts) if len(each) > 1)


def _any_of(names: Iterable[str], edge: str = "(?!)") -> str:
    """However its words are joined, and with any version or size that follows.

    It is a whole word, unless `edge` matches where it meets the rest of one.
    """
    spellings = {
        _GAP.join(map(re.escape, words))
        for name in names
        if (words := re.findall(r"[^\W\d_]+|\d+", name))
    }
    longest_first = sorted(spellings, key=lambda each: (-len(each), each))
    # `\n` before a name in a string does not make it part of a longer word.
    start = rf"(?:(?<![a-z])|(?<=\\[nt])|{edge})"
    return f"{start}(?:{'|'.join(longest_first) or '(?!)'}){_EDITION}(?:(?![a-z])|{edge})"
