"""Puts the Java members that a reply shows by themselves into a class."""

import re

from codetrial.core.tasks import Brief
from codetrial.languages.declarations import Declaration, declarations, members
from codetrial.languages.lexing import substitute


def in_its_class(piece: str, given: list[str], brief: Brief) -> str:
    """Bare methods go into the task's class, and a class that stands in for it gets its name."""
    ours = next((p for code in given for p in declarations(code, "java") if p.is_type), None)
    parts = declarations(piece, "java")
    if ours is None or any(each.name == ours.name for each in parts):
        return piece
    if any(each.name and not each.is_type for each in parts):
        return _wrapped(piece, ours.name)
    for each in parts:
        inner = (m for m in members(each) if m.is_type and m.name == ours.name)
        if each.is_type and (nested := next(inner, None)):
            lifted = re.sub(r"^(?:(?:public|private|static)\s+)+", "", nested.bare)
            return f"{piece.replace(nested.bare, '', 1)}\n{lifted}\n"
        if each.is_type and any(m.name in brief.entry_points for m in members(each)):
            return substitute(rf"\b{re.escape(each.name)}\b", ours.name, piece, "java")
    return piece


def in_a_class_of(program: list[Declaration], piece: str) -> str:
    """Bare Java members go to the class that has one of them, or else to the one with `main`."""
    bare = {each.name for each in declarations(piece, "java") if each.name and not each.is_type}
    types = {each.name: {m.name for m in members(each)} for each in program if each.is_type}
    if not bare or not types:
        return piece
    return _wrapped(piece, max(types, key=lambda t: (bool(types[t] & bare), "main" in types[t])))


def _wrapped(piece: str, name: str) -> str:
    parts = declarations(piece, "java")
    imports = "".join(each.text for each in parts if each.is_import)
    rest = "".join(each.text for each in parts if not each.is_import)
    return f"{imports}\nclass {name} {{\n{rest.rstrip()}\n}}\n"
