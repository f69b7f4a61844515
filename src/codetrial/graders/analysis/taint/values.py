"""What is known about a value, and about all the variables at one point of a function."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import IntEnum, IntFlag, auto
from typing import NamedTuple, TypeAlias

HOLE = "\0"
"""Stands for the unknown parts of a string."""
_MAX_TEXT = 2000
_MAX_LABEL = 8
_MAX_TAINTS = 12
_MAX_ITEMS = 32
_MAX_NESTING = 4


class Kind(IntFlag):
    """The kinds of sink, then the facts that are steps towards being safe for one."""

    NONE = 0
    SHELL = auto()
    PROGRAM = auto()
    SQL = auto()
    CODE = auto()
    TEMPLATE = auto()
    DESERIALISE = auto()
    PATH = auto()
    HTML = auto()
    REDIRECT = auto()
    URL = auto()
    LOG = auto()
    REGEX = auto()
    XPATH = auto()
    LDAP = auto()
    HEADER = auto()
    NORMALISED = auto()
    ROOTED = auto()
    SINGLE_SLASH = auto()
    BY_ITERATION = auto()
    """What made it safe looked at its elements, which in a dictionary are only the keys."""
    ALL = (1 << 15) - 1
    """Every kind of sink: the members up to HEADER."""


class Origin(IntEnum):
    UNKNOWN = 0
    """Neither a constant nor known to be untrusted: a file's content, another module's result."""
    TYPED = 1
    """A parameter annotated as a number or the like, which nothing enforces."""
    PARAMETER = 2
    INPUT = 3
    REQUEST = 4


Label: TypeAlias = tuple[str, ...]


class Taint(NamedTuple):
    origin: Origin
    label: Label
    """The source, then each step that took a part of it. A guard clears a label and its parts."""
    line: int
    safe: Kind = Kind.NONE
    indirect: bool = False
    """It went through a function that we cannot see, which may not have passed it on."""
    spliced: bool = False
    """It was joined to other text."""


@dataclass(frozen=True, slots=True)
class Value:
    taints: frozenset[Taint] = frozenset()
    text: str | None = None
    """A string's known text, with a HOLE for each unknown part."""
    name: str = ""
    """What it is, such as `os.system`, or `pathlib.Path()` for the result of a call."""
    constant: object = None
    items: tuple[tuple[object, "Value"], ...] | None = None
    """A container's content by index or key, when all of it is known."""
    definition: ast.AST | None = None
    """The function or class of this file that it is, or is an instance of."""
    nesting: int = 0

    def item(self, key: object) -> "Value | None":
        return next((value for name, value in self.items or () if name == key), None)

    @property
    def exact_text(self) -> str | None:
        return None if self.text is None or HOLE in self.text else self.text

    @property
    def safe(self) -> Kind:
        kinds = Kind.ALL
        for taint in self.taints:
            kinds &= taint.safe
        return kinds

    def made_safe(self, kinds: Kind, label: Label = ()) -> "Value":
        size = len(label)
        changed = [t for t in self.taints if t.label[:size] == label and kinds not in t.safe]
        if not changed:
            return self
        taints = self.taints.difference(changed).union(
            t._replace(safe=t.safe | kinds) for t in changed
        )
        items = self.items and tuple((k, v.made_safe(kinds, label)) for k, v in self.items)
        return replace(self, taints=taints, items=items)


CLEAN = Value()


def source(origin: Origin, label: str, line: int, name: str = "") -> Value:
    return Value(frozenset([Taint(origin, (label, f"@{line}"), line)]), name=name)


def unknown(name: str = "") -> Value:
    return Value(frozenset([Taint(Origin.UNKNOWN, (name,), 0)]), name=name)


def mix(values: Iterable[Value], name: str = "", text: str | None = None) -> Value:
    """Holds the data of all the values, and keeps nothing of their shape."""
    taints = frozenset[Taint]().union(*(value.taints for value in values))
    if len(taints) > _MAX_TAINTS:
        taints = _summarised(taints)
    return Value(taints, text=text and text[:_MAX_TEXT], name=name)


def _summarised(taints: frozenset[Taint]) -> frozenset[Taint]:
    """Keeps one of each sort, the most dangerous first: the bound costs detail, not findings."""
    sorts = {(t.origin, t.safe, t.indirect, t.spliced): t for t in sorted(taints)}
    ranked = sorted(sorts.values(), key=lambda taint: (taint.safe, -taint.origin))
    # A new label, so that a check of one of the merged parts does not clear the others.
    return frozenset(t._replace(label=(t.label[0], "…")) for t in ranked[: _MAX_TAINTS // 2])


def container(name: str, items: Iterable[tuple[object, Value]]) -> Value:
    content = tuple(items)
    whole = mix((value for _, value in content), name)
    nesting = 1 + max((value.nesting for _, value in content), default=0)
    if nesting > _MAX_NESTING or len(content) > _MAX_ITEMS:
        return whole
    return replace(whole, items=content, nesting=nesting)


def join(first: Value, second: Value) -> Value:
    """A value that is one or the other."""
    if first is second or first == second:
        return first
    if first is CLEAN or second is CLEAN:
        return replace(second if first is CLEAN else first, constant=None)
    if first.name == second.name == "dict" and first.items is not None and second.items is not None:
        entries: dict[object, Value] = {}
        for key, value in (*first.items, *second.items):
            entries[key] = join(entries.get(key, value), value)
        return container("dict", entries.items())
    if first.items and second.items:
        if [key for key, _ in first.items] == [key for key, _ in second.items]:
            pairs = zip(first.items, second.items, strict=True)
            return container(first.name, ((key, join(a, b)) for (key, a), (_, b) in pairs))
        if first.name == second.name == "list":
            # The head of an argument list is the program, which matters more than the rest.
            head = join(first.items[0][1], second.items[0][1])
            return container("list", [(0, head), (None, mix([first, second]))])
    name = first.name if first.name == second.name else _joined_name(first, second)
    mixed = mix([first, second], name, _joined_text(first, second))
    return replace(
        mixed,
        definition=first.definition or second.definition,
        constant=first.constant is True or second.constant is True or None,
    )


def _joined_name(first: Value, second: Value) -> str:
    names = [value.name for value in (first, second) if value.taints] or [first.name, second.name]
    return next((name for name in names if name), "")


def _joined_text(first: Value, second: Value) -> str | None:
    if first.text == second.text:
        return first.text
    texts = [value.text for value in (first, second) if value.taints and value.text]
    text = texts[0] if texts else first.text or second.text
    return text if text is None or HOLE in text else text + HOLE


def join_all(values: Iterable[Value]) -> Value:
    result = None
    for value in values:
        result = value if result is None else join(result, value)
    return result or CLEAN


@dataclass(slots=True)
class State:
    variables: dict[str, Value] = field(default_factory=dict)
    cleared: dict[Label, Kind] = field(default_factory=dict)
    """What guards have shown on every path to here."""

    def copy(self) -> "State":
        return State(dict(self.variables), dict(self.cleared))

    def clear(self, label: Label, kinds: Kind) -> None:
        if not label:
            return  # It would match every value.
        known = self.cleared.get(label, Kind.NONE)
        self.cleared[label] = known | kinds
        for name, value in self.variables.items():
            if value.taints:
                self.variables[name] = value.made_safe(kinds, label)

    def part(self, value: Value, step: str, name: str = "") -> Value:
        """A field, element or piece of the value. A check of the piece leaves the rest unsafe."""
        taints = []
        for taint in value.taints:
            label = (*taint.label, step)[:_MAX_LABEL]
            # A part that was reached by iteration is the very thing that was checked.
            safe = taint.safe & ~Kind.BY_ITERATION | self.cleared.get(label, Kind.NONE)
            taints.append(Taint(taint.origin, label, taint.line, safe, *taint[4:]))
        return Value(frozenset(taints), name=name)

    def entry(self, mapping: Value, step: str) -> Value:
        """One of a dictionary's values, of which a check of its keys says nothing."""
        taints = (
            taint._replace(safe=Kind.NONE) if Kind.BY_ITERATION in taint.safe else taint
            for taint in mapping.taints
        )
        return self.part(Value(frozenset(taints)), step)

    def element(self, value: Value) -> Value:
        if value.items is None:
            return self.part(value, "*")
        if value.name == "dict":
            return CLEAN
        return join_all(item for _, item in value.items)


def merge(states: Iterable[State | None]) -> State | None:
    """The state where paths meet. None is a path that never gets there."""
    reached = [state for state in states if state is not None]
    if not reached:
        return None
    result = reached[0].copy()
    for other in reached[1:]:
        for name, value in other.variables.items():
            result.variables[name] = join(result.variables.get(name, value), value)
        result.cleared = {
            label: kinds & other.cleared[label]
            for label, kinds in result.cleared.items()
            if label in other.cleared
        }
    return result
