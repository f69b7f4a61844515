"""Lays changed functions, classes and methods over the code that came before them."""

import ast
import re

from codetrial.languages.python.names import FUNCTIONS
from codetrial.languages.python.parsing import parse
from codetrial.languages.python.reply.edits import new_side, patched
from codetrial.languages.python.statements import (
    Statement,
    first_line,
    margin,
    reindent,
    split_statements,
)


def overlay(program: list[Statement], changes: list[Statement]) -> list[Statement]:
    """A change takes the place of what it redefines. Anything new goes at the end."""
    program, changes = _with_methods(program, changes)
    replacements: dict[str, list[Statement]] = {}
    for change in changes:
        replacements.setdefault(_defined(change), []).append(change)
    replacements.pop("", None)
    present = {statement.code for statement in program}
    merged: list[Statement] = []
    placed: set[str] = set()
    for statement in program:
        name = _defined(statement)
        if name not in replacements or _wraps(statement) or _wraps(replacements[name][0]):
            merged.append(statement)
        elif name not in placed:
            merged += [completed_class(statement, new) for new in replacements[name]]
            placed.add(name)
    return merged + [s for s in changes if _defined(s) not in placed and s.code not in present]


def _defined(statement: Statement) -> str:
    if isinstance(statement.node, ast.Assign | ast.AnnAssign) or not statement.node:
        return " ".join(sorted(statement.names.binds))
    # Each `@f.register` function is called `_`, and none replaces another.
    return "" if statement.name == "_" else statement.name


def _wraps(statement: Statement) -> bool:
    """Such as `f = cache(f)`, which needs the definition before it."""
    return bool(statement.names.binds & statement.names.uses_now)


def is_method(statement: Statement) -> bool:
    if not isinstance(statement.node, FUNCTIONS):
        return bool(statement.name) and bool(re.match(r"def \w+\(self\b", statement.code))
    parameters = [*statement.node.args.posonlyargs, *statement.node.args.args]
    decorated = statement.names.uses_now & {"staticmethod", "classmethod"}
    return bool(decorated) or (bool(parameters) and parameters[0].arg == "self")


def _with_methods(
    program: list[Statement], changes: list[Statement]
) -> tuple[list[Statement], list[Statement]]:
    """Moves methods that stand alone into their classes, and gives what is left of the changes."""
    methods = list(filter(is_method, changes))
    classes = [s for s in program if isinstance(s.node, ast.ClassDef)]
    if not methods or not classes:
        return program, changes
    owners: dict[str, list[Statement]] = {}
    for owner in classes:
        for name in _members(owner):
            owners.setdefault(name, []).append(owner)
    # A new method goes where its neighbours in the reply go, or else to the largest class.
    known = [owners[m.name][0] for m in methods if len(owners.get(m.name, ())) == 1]
    usual = known[0] if known else max(classes, key=lambda owner: len(owner.code))
    moved: dict[Statement, list[Statement]] = {}
    for method in methods:
        moved.setdefault(_owner(method, owners.get(method.name) or [usual]), []).append(method)
    program = [_with_members(s, moved[s]) if s in moved else s for s in program]
    return program, [change for change in changes if not is_method(change)]


def _owner(method: Statement, classes: list[Statement]) -> Statement:
    """The class that a comment names, or else the one that shares the most with the method."""
    words, remarks = set(re.findall(r"\w+", method.code)), set(re.findall(r"\w+", method.above))

    def likeness(owner: Statement) -> tuple[bool, int, int]:
        shared_lines = set(owner.lines).intersection(method.lines)
        shared_words = words.intersection(re.findall(r"\w+", owner.code))
        return owner.name in remarks, len(shared_lines), len(shared_words)

    return classes[0] if len(classes) == 1 else max(classes[:20], key=likeness)


def completed_class(old: Statement, new: Statement) -> Statement:
    """The new statement, with the old class's other members if it shows only a part of it."""
    if not is_part_of_class(old, new):
        return new
    return _with_members(old, [s for s in _class_body(new)[1] if not s.is_placeholder])


def is_part_of_class(old: Statement, new: Statement) -> bool:
    if not (isinstance(old.node, ast.ClassDef) and isinstance(new.node, ast.ClassDef)):
        return False
    members = _members(new)
    missing = _members(old) - members
    if new.node.decorator_list:  # A dataclass writes its own.
        missing -= {"__init__", "__repr__", "__eq__"}
    if new.node.bases and len(new.node.bases) > len(old.node.bases):  # It may inherit them now.
        return new.is_elided
    used = set(re.findall(r"\.(\w+)", new.code))
    needed = any(name in used or name.endswith("__") or name[0] != "_" for name in missing)
    return needed or new.is_elided


def methods_in(program: list[Statement]) -> list[Statement]:
    classes = (s for s in program if isinstance(s.node, ast.ClassDef))
    return [member for owner in classes for member in _class_body(owner)[1] if member.name]


def _members(owner: Statement) -> set[str]:
    body = owner.node.body if isinstance(owner.node, ast.ClassDef) else []
    return {node.name for node in body if isinstance(node, FUNCTIONS)}


def _class_body(owner: Statement) -> tuple[str, list[Statement], str]:
    """A class's header, its members and their margin."""
    lines = owner.code.split("\n")
    # Parsed again, since the statement's own node counts lines from the start of its block.
    match parse(owner.code):
        case [ast.ClassDef(body=[first, *_])] if margin(lines[first.lineno - 1]):
            start, inner = first_line(first, lines), margin(lines[first.lineno - 1])
            members = split_statements(reindent("\n".join(lines[start:]), inner, ""))
            return "\n".join(lines[:start]) + "\n", members, inner
    return re.sub(r": *(?:pass|\.\.\.)\s*\Z", ":\n", owner.code), [], "    "


def _with_members(owner: Statement, changes: list[Statement]) -> Statement:
    header, members, inner = _class_body(owner)
    new = {_member_key(change): change for change in changes if change.names.binds}
    pairs = [(old, new.pop(_member_key(old), old)) for old in members]
    merged = [(old.above, (old if change.is_elided else change).code) for old, change in pairs]
    merged += [("\n", change.code) for change in new.values()]
    code = header + reindent("".join(above + code for above, code in merged), "", inner)
    return Statement(code, parse(code) or [], owner.above, owner.line)


def _member_key(member: Statement) -> tuple[frozenset[str], bool]:
    """A property and its setter share a name."""
    return frozenset(member.names.binds), bool(re.match(r"@\w+\.setter", member.code))


def apply_diff(diff: str, source: str) -> str:
    """The source after a diff, found by its text; or the diff's own new side if it is not there."""
    return patched(diff, source) or new_side(diff)
