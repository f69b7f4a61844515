"""What an analyser says about one line of code."""

from typing import Literal, TypeAlias

from codetrial.core.records import Record

Severity: TypeAlias = Literal["low", "medium", "high"]


class Finding(Record):
    path: str
    line: int
    rule: str
    dimension: str
    severity: Severity
    message: str
    cwe: int | None = None
    aspect: str | None = None
    """Of quality: `syntax`, `error-handling`, `lint`, `types`, `imports` or `complexity`."""
