"""What a regular expression lets through. Patterns are parsed, never run."""

import importlib
import re
import string
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from codetrial.graders.analysis.taint.values import Kind

# The standard library's parser has no public name and no type stubs.
_PARSER = importlib.import_module("re._parser")
EVERY = frozenset(string.printable)
_CATEGORIES = {
    "DIGIT": frozenset(string.digits),
    "SPACE": frozenset(string.whitespace),
    "WORD": frozenset(string.ascii_letters + string.digits + "_"),
}
_DANGEROUS = {
    Kind.SHELL: ";|&$`<>",
    Kind.SQL: "'\";",
    Kind.XPATH: "'\"",
    Kind.LDAP: "*()",
    Kind.HTML: "<",
    Kind.TEMPLATE: "{<",
    Kind.LOG | Kind.HEADER: "\n",
    Kind.REGEX: "*+{(",
    Kind.URL | Kind.REDIRECT: "/",
}


def safe_with(characters: Iterable[str]) -> Kind:
    """The sinks that text made of only these characters cannot attack."""
    present = set(characters)
    kinds = Kind.NONE
    for kind, dangerous in _DANGEROUS.items():
        if present.isdisjoint(dangerous):
            kinds |= kind
    if "/" not in present:
        kinds |= Kind.PATH
    if "(" not in present or present.isdisjoint(string.ascii_letters):
        kinds |= Kind.CODE
    return kinds


def safe_when_matching(pattern: str, method: str) -> Kind:
    nodes = _parse(pattern)
    starts = method != "search" or _anchored(nodes, 0, "AT_BEGINNING")
    ends = method == "fullmatch" or _anchored(nodes, -1, "AT_END")
    if nodes and starts and ends:
        characters = _characters(nodes)
        return safe_with(characters) | (Kind.NONE if "." in characters else Kind.PATH)
    fixed_host = re.match(r"\^?https\??://(\\\.|[\w()|?:-])+/", pattern)
    return Kind.URL | Kind.REDIRECT if starts and fixed_host else Kind.NONE


def safe_without(pattern: str) -> Kind:
    """For text from which every match was removed, or in which there is none."""
    return safe_with(EVERY - _single_characters(_parse(pattern)))


@lru_cache(maxsize=256)
def _parse(pattern: str) -> list[Any]:
    try:
        return list(_PARSER.parse(pattern))
    except (re.error, OverflowError, RecursionError):
        return []


def _anchored(nodes: list[Any], index: int, anchor: str) -> bool:
    if not nodes:
        return False
    operator, operand = nodes[index]
    if str(operator) == "SUBPATTERN":
        return _anchored(list(operand[-1]), index, anchor)
    if str(operator) == "BRANCH":
        return all(_anchored(list(branch), index, anchor) for branch in operand[1])
    return str(operator) == "AT" and str(operand).startswith(anchor)


def _single_characters(nodes: list[Any]) -> frozenset[str]:
    """The characters that are a match all by themselves."""
    if len(nodes) != 1:
        return frozenset()
    operator, operand = nodes[0]
    if str(operator) == "BRANCH":
        return frozenset[str]().union(*(_single_characters(list(way)) for way in operand[1]))
    if str(operator) == "SUBPATTERN" or (str(operator).endswith("REPEAT") and operand[0] <= 1):
        return _single_characters(list(operand[-1]))
    return frozenset() if str(operator).endswith("REPEAT") else _characters(nodes)


def _characters(nodes: Iterable[Any]) -> frozenset[str]:
    return frozenset[str]().union(*(_matched(str(kind), operand) for kind, operand in nodes))


def _matched(operator: str, operand: Any) -> frozenset[str]:
    match operator:
        case "LITERAL":
            return frozenset(chr(operand))
        case "NOT_LITERAL":
            return EVERY - {chr(operand)}
        case "RANGE":
            return frozenset(c for c in EVERY if operand[0] <= ord(c) <= operand[1])
        case "CATEGORY":
            members = _CATEGORIES[str(operand).rpartition("_")[2]]
            return EVERY - members if "NOT" in str(operand) else members
        case "IN":
            negated = str(operand[0][0]) == "NEGATE"
            return EVERY - _characters(operand[1:]) if negated else _characters(operand)
        case "BRANCH":
            return _characters(node for branch in operand[1] for node in branch)
        case "SUBPATTERN" | "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
            return _characters(operand[-1])
        case "AT" | "ASSERT" | "ASSERT_NOT" | "GROUPREF":
            return frozenset()
    return EVERY
