"""Tests, as data. A suite writes them; a general grader runs them."""

from typing import Literal, TypeAlias

from codetrial.core.records import Record, Tree

BANNABLE_SYNTAX = (
    "for", "while", "comprehension", "lambda", "recursion", "class", "try", "global", "yield",
    "if", "import", "assert", "slice",
)  # fmt: skip


class _Check(Record, tag_field="kind"):
    name: str = "tests"
    """The score that this check decides."""
    needs: str | None = None
    """An earlier check. Where that one fails, this one fails too and is not run."""


class Script(_Check, tag="script"):
    """A program that passes by reaching its end."""

    source: str
    takes: tuple[str, ...]
    """The names that it gets from the answer."""
    helpers: str = ""
    """Runs first, in the script's namespace: what the tests need from the task."""


class Pytest(_Check, tag="pytest"):
    """Ordinary pytest files, which import the answer as a module."""

    files: Tree
    """Any but a .py file is data, with one character for each byte."""
    tests: tuple[str, ...]
    """The files to run; the others are their data and helpers."""
    marker: str = ""
    shared_process: bool = False


class Cases(_Check, tag="cases"):
    """Calls of one function, whose results must match a reference's."""

    function: str
    reference: str
    inputs: str
    """A JSON list of argument lists, kept as text so that only the sandbox pays to parse it."""
    prepare: str = ""
    """Source of `prepare(arguments)`, which restores the types that JSON lacks."""
    observe: str = ""
    """Source of `observe(result)`, applied to each result before it is compared."""
    accept: str = ""
    """Source of `accept(arguments, actual, expected)`, which replaces the comparison."""
    tolerance: float = 0.0
    reference_factor: float = 4.0
    """Each call gets the task's CPU limit, or this many times the reference's time if more."""
    total_seconds: float | None = None
    """For all the calls. By default a minute, or that many times the reference's time if more."""


class Constraint(_Check, tag="constraint"):
    """A rule about the answer's source, checked without running it."""

    rule: Literal["banned_imports", "banned_calls", "banned_syntax", "signature", "max_lines"]
    values: tuple[str, ...]


Check: TypeAlias = Script | Pytest | Cases | Constraint
