"""What a condition proves about untrusted data when it holds, and when it does not."""

import ast
import re
from collections.abc import Iterator, Mapping
from typing import TypeAlias

from codetrial.graders.analysis.names import dotted, last, words
from codetrial.graders.analysis.taint import patterns
from codetrial.graders.analysis.taint.call import Call
from codetrial.graders.analysis.taint.values import CLEAN, Kind, Label, Origin, Taint, Value, mix

Facts: TypeAlias = Iterator[tuple[Label, Kind]]
_ADDRESS = Kind.URL | Kind.REDIRECT
_CHARACTER_TESTS = words("isdigit isdecimal isnumeric isalnum isalpha isidentifier")
_HOST_FIELDS = (".hostname", ".netloc", ".host")
_NUMBERS = words("int float bool Decimal UUID")
_APPROVES = re.compile(
    r"(^|_)(is_?)?(safe|valid|allowed|trusted|permitted|whitelisted|allowlisted)(_|$)|^_?validate"
)
_RAISES_UNLESS_VALID = re.compile(r"_?(validate|ensure_(safe|valid)|assert_(safe|valid))")
_PARSES = words("int float UUID ip_address IPv4Address IPv6Address ip_network inet_aton")


def _about(value: Value, kinds: Kind) -> Facts:
    if kinds:
        yield from ((taint.label, kinds) for taint in value.taints)


def _about_host(value: Value, kinds: Kind = _ADDRESS) -> Facts:
    """A check of an address's host vouches for the whole address."""
    for taint in value.taints:
        for index, step in enumerate(taint.label):
            if step in _HOST_FIELDS and index > 1 and "(" in taint.label[index - 1]:
                joined = index > 2 and taint.label[index - 2].startswith("urljoin(")
                yield taint.label[: index - 1 - joined], kinds


def _inside_folder(value: Value) -> Facts:
    """Comparing prefixes means nothing until `..` has been resolved."""
    for taint in value.taints:
        if taint.safe & Kind.NORMALISED:
            steps = ("commonpath(", "commonprefix(", ".parent", "dirname(", "relpath(")
            yield taint.label[:-1] if taint.label[-1].startswith(steps) else taint.label, Kind.PATH


def of_value(value: Value, holds: bool) -> Facts:
    if value.name == "<match>" and isinstance(value.constant, tuple):
        yield from _about(value, value.constant[0 if holds else 1])
    elif not holds:
        yield from _about_host(value, Kind.REDIRECT)
        if any(t.label[-1] in (".is_private", ".is_loopback") for t in value.taints):
            yield from _about_host(value, Kind.URL)
    elif any(taint.label[-1] == ".is_global" for taint in value.taints):
        yield from _about_host(value, Kind.URL)


def of_comparison(node: ast.Compare, values: Mapping[ast.AST, Value], holds: bool) -> Facts:
    if len(node.ops) != 1:
        return
    operator, other = node.ops[0], node.comparators[0]
    left, right = values.get(node.left, CLEAN), values.get(other, CLEAN)
    if isinstance(operator, ast.NotIn | ast.NotEq | ast.IsNot):
        holds = not holds
    if isinstance(operator, ast.In | ast.NotIn):
        yield from _membership(left, right) if holds else _absence(left, right)
    elif isinstance(operator, ast.LtE) and holds:
        yield from of_subset(left, right)
    elif isinstance(operator, ast.Eq | ast.NotEq | ast.Is | ast.IsNot):
        if isinstance(other, ast.Constant) and not other.value:
            yield from of_value(left, not holds)
        elif holds:
            yield from of_equality(left, right)
            yield from of_equality(right, left)


def of_equality(value: Value, other: Value) -> Facts:
    trusted = all(taint.origin == Origin.UNKNOWN for taint in other.taints)
    yield from _about(value, Kind.ALL if trusted else other.safe)
    yield from _inside_folder(value)
    if all(taint.origin < Origin.INPUT or "host" in taint.label[0] for taint in other.taints):
        yield from _about_host(value)


def _membership(member: Value, collection: Value) -> Facts:
    if any(taint.label[-1] == ".parents" for taint in collection.taints):
        yield from _inside_folder(collection)
    elif all(_is_trusted(taint, member) for taint in collection.taints):
        characters = collection.exact_text
        yield from _about(member, patterns.safe_with(characters) if characters else Kind.ALL)
        yield from _about_host(member)


def _is_trusted(taint: Taint, member: Value) -> bool:
    """An allow-list may be a parameter, but not the one that is being checked."""
    related = any(other.label[:2] == taint.label[:2] for other in member.taints)
    return (taint.origin < Origin.INPUT and not related) or taint.safe & Kind.ALL == Kind.ALL


def _absence(needle: Value, text: Value) -> Facts:
    """A list of forbidden pieces counts only where one piece is the whole danger."""
    found = {needle.text} if needle.constant is None else set()
    if found & {"..", "/", "..\0"} or needle.name in ("os.sep", "os.path.sep", "os.pardir"):
        for taint in text.taints:
            whole = taint.label[-1].startswith((".parts", "split("))
            yield taint.label[:-1] if whole else taint.label, Kind.PATH
    elif "\n" in found:
        yield from _about(text, Kind.LOG | Kind.HEADER)


def of_call(call: Call, holds: bool) -> Facts:
    if call.method == "startswith":
        yield from _prefix(call.receiver, call.first, holds)
    elif not holds:
        return
    elif call.method in _CHARACTER_TESTS:
        for taint in call.receiver.taints:
            yield taint.label, Kind.ALL
    elif call.method == "is_relative_to":
        yield from _inside_folder(call.receiver)
    elif call.method == "endswith" and (call.first.text or ".").startswith("."):
        yield from _about_host(call.receiver)
    elif call.method == "issubset" and not call.first.taints:
        yield from whole(_about(call.receiver, Kind.ALL))
    elif call.name == "isinstance" and len(call.node.args) == 2:
        types = getattr(call.node.args[1], "elts", [call.node.args[1]])
        if all(last(dotted(node)) in _NUMBERS for node in types):
            yield from _about(call.first, Kind.ALL)
    elif call.method == "compare_digest":
        # A checked signature vouches for whatever it was computed from.
        for taint in mix(call.arguments).taints:
            if taint.safe & Kind.ALL == Kind.ALL or taint.indirect:
                steps = [
                    i for i, step in enumerate(taint.label) if step.startswith(("new(", "digest("))
                ]
                yield taint.label[: steps[0]] if steps else taint.label, Kind.DESERIALISE
    elif _APPROVES.search(call.method):
        yield from _about(call.first, Kind.ALL)


def _prefix(text: Value, prefix: Value, holds: bool) -> Facts:
    choices = [value for _, value in prefix.items or ()] or [prefix]
    if not holds:
        if any(choice.text == "//" for choice in choices):
            yield from _about(text, Kind.SINGLE_SLASH)
        if any((choice.text or "").startswith("..") for choice in choices):
            yield from _inside_folder(text)
    elif prefix.text == "/":
        yield from _about(text, Kind.ROOTED)
    else:
        yield from _inside_folder(text)
        fixed = re.compile(r"\w+://[^/]+/|/\w")
        if all(
            fixed.match(choice.text) if choice.text else not choice.taints for choice in choices
        ):
            yield from _about(text, _ADDRESS)


def of_returning(call: Call) -> Facts:
    """What it proves that a call did not raise."""
    if call.method == "relative_to":
        yield from _inside_folder(call.receiver)
    elif call.method in _PARSES or _RAISES_UNLESS_VALID.match(call.method):
        yield from _about(call.first, Kind.ALL)


def whole(facts: Facts) -> Facts:
    """What holds for every element holds for the collection."""
    for label, kinds in facts:
        if label[-1:] == ("*",):
            yield label[:-1], kinds | Kind.BY_ITERATION


def of_subset(part: Value, allowed: Value) -> Facts:
    if part.name == "list" and not allowed.taints:
        yield from whole(_about(part, Kind.ALL))
