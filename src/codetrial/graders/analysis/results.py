"""What an analysis finds and measures."""

import msgspec

from codetrial.core.findings import Finding
from codetrial.core.records import Record

ASPECTS = ("syntax", "error-handling", "lint", "types", "imports", "complexity")


class FunctionComplexity(Record):
    name: str
    line: int
    complexity: int


class Measures(Record):
    source_lines: int
    complexity: int
    """The cyclomatic complexity of the most complex function, or of the top level."""
    maintainability: float
    """Radon's maintainability index, from 0 to 100; higher is better."""
    functions: tuple[FunctionComplexity, ...] = ()


class Analysis(Record):
    findings: tuple[Finding, ...]
    """By path, line and rule."""
    measures: dict[str, Measures] = msgspec.field(default_factory=dict)
    """For each file that parses, when quality or a complexity limit is asked for."""


class Import(Record):
    module: str
    line: int
    optional: bool = False
    """The code copes without it, or imports it only under a condition."""
    lazy: bool = False
    """It is inside a function."""


class Prepared(Record):
    """A file as ruff and mypy get it, or the reason that they do not."""

    text: str = ""
    error: Finding | None = None


class Inspection(Record):
    """What the checks that share one syntax tree say about one file."""

    findings: tuple[Finding, ...] = ()
    measures: Measures | None = None
    imports: tuple[Import, ...] = ()
    starred: tuple[str, ...] = ()
    statement_starts: dict[int, int] = msgspec.field(default_factory=dict)
    judged: tuple[tuple[int, int], ...] = ()
    """The line and CWE of each sink whose data the taint analysis has followed."""
    comments: dict[int, str] = msgspec.field(default_factory=dict)
