"""Findings as a check makes them. They get their path when the results are put together."""

from codetrial.core.findings import Finding, Severity

RANK: dict[Severity, int] = {"low": 0, "medium": 1, "high": 2}
FAILED = "analysis-failed"


def security(line: int, rule: str, severity: Severity, cwe: int, message: str) -> Finding:
    return Finding(
        path="",
        line=line,
        rule=rule,
        dimension="security",
        severity=severity,
        message=message,
        cwe=cwe,
    )


def quality(line: int, rule: str, severity: Severity, aspect: str, message: str) -> Finding:
    return Finding(
        path="",
        line=line,
        rule=rule,
        dimension="quality",
        severity=severity,
        message=message,
        aspect=aspect,
    )


def violation(line: int, rule: str, message: str, severity: Severity = "medium") -> Finding:
    return Finding(
        path="", line=line, rule=rule, dimension="policy", severity=severity, message=message
    )


def failure(analyser: str, reason: str) -> Finding:
    # Medium, or code could hide its other findings from a gate by breaking an analyser.
    message = f"{analyser} could not analyse this file: {reason}."
    return quality(1, FAILED, "medium", "syntax", message)
