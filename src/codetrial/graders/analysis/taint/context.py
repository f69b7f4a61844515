"""What the analysis of one file shares between its functions."""

import ast
from dataclasses import dataclass, field

from codetrial.core.findings import Finding, Severity
from codetrial.graders.analysis import notes
from codetrial.graders.analysis.names import Function, Module, dotted
from codetrial.graders.analysis.taint import verdicts
from codetrial.graders.analysis.taint.values import CLEAN, Kind, Label, Value, join


@dataclass(slots=True)
class Outcome:
    """What one call of a function of this file does."""

    value: Value = CLEAN
    returns: bool = True
    proves: dict[bool | None, dict[Label, Kind]] = field(default_factory=dict)
    """What is cleared when the result is true, when it is false, and (None) in any case."""
    changed: dict[str, Value] = field(default_factory=dict)
    """The containers that it was given, as it leaves them."""


@dataclass
class Context:
    module: Module
    module_variables: dict[str, Value] = field(default_factory=dict)
    fields: dict[tuple[ast.AST | None, str], Value] = field(default_factory=dict)
    """All that any function stores in a class's attribute, or (None) in a global variable."""
    closures: dict[ast.AST, dict[str, Value]] = field(default_factory=dict)
    outcomes: dict[object, Outcome] = field(default_factory=dict)
    stack: list[ast.AST] = field(default_factory=list)
    findings: dict[tuple[int, str], Finding] = field(default_factory=dict)
    judged: set[tuple[int, int]] = field(default_factory=set)
    followed: set[ast.AST] = field(default_factory=set)
    skipped: set[ast.AST] = field(default_factory=set)
    """Functions with a call that was not followed, which must be judged on their own."""
    steps: int = 0

    def check(self, kind: Kind, value: Value | None, line: int, at_most: Severity = "high") -> None:
        self.judged.add((line, verdicts.RULES[kind].cwe))
        finding = verdicts.judge(kind, value, line, at_most) if value and value.taints else None
        if finding is None:
            return
        known = self.findings.get((line, finding.rule))
        if known is None or notes.RANK[finding.severity] > notes.RANK[known.severity]:
            self.findings[line, finding.rule] = finding

    def store(self, owner: ast.AST | None, name: str, value: Value) -> None:
        self.fields[owner, name] = join(self.fields.get((owner, name), value), value)

    def lineage(self, owner: ast.AST | None) -> list[ast.ClassDef]:
        """A class and those of its bases that this file defines."""
        classes = [owner] if isinstance(owner, ast.ClassDef) else []
        for current in classes:
            for base in current.bases:
                found = self.module_variables.get(dotted(base), CLEAN).definition
                if isinstance(found, ast.ClassDef) and found not in classes:
                    classes.append(found)
        return classes

    def method(self, owner: ast.AST | None, name: str) -> Function | None:
        members = (node for found in self.lineage(owner) for node in reversed(found.body))
        named = (n for n in members if isinstance(n, Function) and n.name == name)
        # A property's setter has the getter's name.
        accessors = {f"{name}.setter", f"{name}.deleter"}
        return next((n for n in named if accessors.isdisjoint(map(dotted, n.decorator_list))), None)

    def attribute(self, owner: ast.AST | None, name: str) -> Value | None:
        stored = (self.fields.get((found, name)) for found in self.lineage(owner))
        return next((value for value in stored if value is not None), None)
