"""What the SARIF of a check and that of a run share."""

from collections.abc import Sequence
from typing import Any

from codetrial._version import __version__
from codetrial.core.findings import Finding
from codetrial.core.text import printable

LEVELS = {"high": "error", "medium": "warning", "low": "note"}
_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def log_of(
    rules: Sequence[object], results: Sequence[object], errors: Sequence[str], **more: object
) -> dict[str, Any]:
    """`errors` are our own faults, and `more` are further fields of the run."""
    notifications = [{"level": "error", "message": message(error)} for error in errors]
    run = {
        "tool": {"driver": {"name": "codetrial", "version": __version__, "rules": rules}},
        **more,
        "invocations": [
            {"executionSuccessful": not errors, "toolExecutionNotifications": notifications}
        ],
        "results": results,
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def message(text: str) -> dict[str, str]:
    # In SARIF, `{0}` is a placeholder and `[words](address)` a link. The text may be a model's.
    text = printable(text).replace("{", "{{").replace("}", "}}")
    if "](" in text:
        text = text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return {"text": text}


def rule_of(finding: Finding) -> dict[str, Any]:
    cwe = finding.cwe and f"external/cwe/cwe-{finding.cwe:03}"
    topic = f"{finding.dimension}, {finding.aspect}" if finding.aspect else finding.dimension
    return {
        "id": finding.rule,
        "shortDescription": {"text": f"{finding.rule} ({topic})"},
        "properties": {"tags": [tag for tag in (finding.dimension, finding.aspect, cwe) if tag]},
    }
