"""A check, as SARIF 2.1.0."""

from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import quote

from codetrial._version import __version__
from codetrial.core.check_reports import OPINION, CheckReport, Placed

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LEVELS = {"high": "error", "medium": "warning", "low": "note"}
_BASE = "%SRCROOT%"


def sarif_of(report: CheckReport) -> dict[str, Any]:
    rules = {finding.rule: finding for finding in report.findings}
    indexes = {name: index for index, name in enumerate(rules)}
    seen: Counter[str] = Counter()
    results = []
    for finding in report.findings:
        seen[finding.fingerprint] += 1
        fingerprint = f"{finding.fingerprint}:{seen[finding.fingerprint]}"
        results.append(
            {
                "ruleId": finding.rule,
                "ruleIndex": indexes[finding.rule],
                # A host may block a merge on any higher level, which an opinion must not do.
                "level": "note" if finding.dimension == OPINION else _LEVELS[finding.severity],
                "message": _message(finding.message),
                "locations": [{"physicalLocation": _location(finding, report)}],
                "partialFingerprints": {"codetrial/v1": fingerprint},
                "properties": {"dimension": finding.dimension, "severity": finding.severity},
            }
        )
    driver = {"name": "codetrial", "version": __version__, "rules": [*map(_rule, rules.values())]}
    notifications = [{"level": "error", "message": _message(error)} for error in report.errors]
    run = {
        "tool": {"driver": driver},
        "originalUriBaseIds": {_BASE: {"uri": Path(report.root).as_uri().rstrip("/") + "/"}},
        "invocations": [
            {"executionSuccessful": not report.errors, "toolExecutionNotifications": notifications}
        ],
        "results": results,
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _message(text: str) -> dict[str, str]:
    # `[words](address)` is a link in SARIF, and the text may be a model's or a test's.
    if "](" in text:
        text = text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return {"text": text}


def _rule(finding: Placed) -> dict[str, Any]:
    cwe = finding.cwe and f"external/cwe/cwe-{finding.cwe:03}"
    topic = f"{finding.dimension}, {finding.aspect}" if finding.aspect else finding.dimension
    return {
        "id": finding.rule,
        "shortDescription": {"text": f"{finding.rule} ({topic})"},
        "properties": {"tags": [tag for tag in (finding.dimension, finding.aspect, cwe) if tag]},
    }


def _location(finding: Placed, report: CheckReport) -> dict[str, Any]:
    path = Path(report.folder, finding.path)
    if path.is_relative_to(report.root):
        artifact = {"uri": quote(path.relative_to(report.root).as_posix()), "uriBaseId": _BASE}
    else:
        artifact = {"uri": path.as_uri()}
    snippet = {"snippet": {"text": finding.source}} if finding.source else {}
    return {"artifactLocation": artifact, "region": {"startLine": finding.line, **snippet}}
