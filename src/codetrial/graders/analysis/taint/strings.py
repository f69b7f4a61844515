"""Building strings, where the text around a value decides what the value can do."""

import re
from collections.abc import Iterable, Mapping, Sequence

from codetrial.graders.analysis.taint.values import HOLE, Kind, Value, mix

_SQL = re.compile(
    r"""[\s(]*(select\s.*?\sfrom\s+\S+\s*
        ($|[,;)]|(\w+\s+)?(where|join|inner|left|order|group|limit)\b)
    |(insert|replace)\s+(or\s+\w+\s+|ignore\s+)?into\s+\S+\s*(\(|values|select|set)
    |update\s+\S+\s+set\s|delete\s+from\s+\S+\s*($|;|where\b)
    |(drop|create|alter|truncate)\s+(table|database|index|view)\s|with\s+\w+\s+as\s*\()""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_SENTENCE = re.compile(r"[A-Z][a-z]+ (?!.*(?i:\b(where|values)\b))[^*=,(;]*")
_HTML = re.compile(
    r"</(a|b|i|p|h\d|div|span|td|li|ul|tr|html|body|title|script|pre|form|strong|em)>"
    r"|<(img|input) ",
    re.IGNORECASE,
)
# After any of these, nothing that follows can change the host.
_HOST_IS_FIXED = re.compile(r"[\w\0]+://[^/?#]+[/?#]|/[^/\\\0]|[^/:]+[/?#]|\?")
_PERCENT = re.compile(r"%(?:\((\w+)\))?[-+ #0]*[\d*]*(?:\.[\d*]+)?([a-zA-Z%])")
_BRACES = re.compile(r"\{\{|\}\}|\{(\w*)([^{}]*)\}")
_NUMERIC = "dioxXeEfFgG"


def looks_like_sql(value: Value) -> bool:
    return bool(value.text and _SQL.match(value.text) and not _SENTENCE.fullmatch(value.text))


def looks_like_html(value: Value) -> bool:
    return bool(value.text and _HTML.search(value.text))


def concatenate(parts: Iterable[Value]) -> Value:
    pieces = [part for part in parts if part.text != ""]
    text = ""
    placed = []
    for part in pieces:
        if part.taints and len(pieces) > 1:
            fixed = Kind.URL | Kind.REDIRECT if _HOST_IS_FIXED.match(text) else Kind.NONE
            placed.append(spliced(_between_quotes(part, text), fixed))
        else:
            placed.append(part)
        text += HOLE if part.text is None else part.text
    return mix(placed, "str", text)


def _between_quotes(value: Value, before: str) -> Value:
    """The quotes that `shlex.quote` adds mean nothing inside another pair."""
    mark = before[-1:]
    if value.text is not None or mark not in ("'", '"') or before.count(mark) % 2 == 0:
        return value
    return Value(
        frozenset(t._replace(safe=Kind.NONE) if t.safe == Kind.SHELL else t for t in value.taints)
    )


def spliced(value: Value, safe: Kind = Kind.NONE) -> Value:
    return Value(
        frozenset(
            taint._replace(spliced=True, safe=(taint.safe | safe) & ~Kind.NORMALISED)
            for taint in value.taints
        )
    )


def converted(value: Value, specification: str) -> Value:
    """A numeric format accepts only numbers, and `repr` escapes line breaks."""
    if specification and specification[-1] in _NUMERIC:
        return mix([value]).made_safe(Kind.ALL)
    return value.made_safe(Kind.LOG) if specification in ("r", "!r", "a", "!a") else value


def percent(template: Value, operand: Value) -> Value:
    if template.text is None:
        return concatenate([template, operand])
    parts, end, index = [], 0, 0
    for match in _PERCENT.finditer(template.text):
        parts.append(Value(text=template.text[end : match.start()]))
        end = match.end()
        if match[2] != "%":
            chosen = (
                operand.item(match[1] or index) if match[1] or operand.name == "tuple" else None
            )
            parts.append(converted(chosen or operand, match[2]))
            index += 1
    return _filled(template, [*parts, Value(text=template.text[end:])], [] if index else [operand])


def braces(template: Value, positional: Sequence[Value], named: Mapping[str, Value]) -> Value:
    everything = mix([*positional, *named.values()])
    if template.text is None:
        return concatenate([template, everything])
    fields = {**{str(index): value for index, value in enumerate(positional)}, **named}
    parts, end, index = [], 0, 0
    for match in _BRACES.finditer(template.text):
        parts.append(Value(text=template.text[end : match.start()]))
        end = match.end()
        if match[1] is not None:
            parts.append(converted(fields.get(match[1] or str(index), everything), match[2]))
            index += 1
    parts.append(Value(text=template.text[end:]))
    return _filled(template, parts, [] if index else [everything])


def _filled(template: Value, parts: list[Value], unplaced: list[Value]) -> Value:
    result = concatenate(parts)
    return mix([template, result, *map(spliced, unplaced)], "str", result.text)
