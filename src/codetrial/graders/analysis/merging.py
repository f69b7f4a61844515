"""Turns all that the tools say about one file into one finding for each problem."""

import re
from collections.abc import Iterable, Iterator

import msgspec

from codetrial.core.findings import Finding
from codetrial.graders.analysis import bandit_rules, notes
from codetrial.graders.analysis.imports import STANDARD
from codetrial.graders.analysis.names import words
from codetrial.graders.analysis.results import Inspection

# They match a call whatever its data, so they give way where the data has been followed.
_BLIND = words("102 301 302 307 308 506 601 602 604 605 610 611 703 704")
_SAME_PROBLEM = {
    "mypy-used-before-def": "F821",
    "mypy-name-defined": "F821",
    "F823": "F821",
    "mypy-str-format": "format",
    **dict.fromkeys(
        words("F501 F502 F503 F505 F506 F507 F509 F521 F524 F525 PLE1300 PLE1307"), "format"
    ),
    "F523": "format",
}
# What people write in a comment for other linters, where our rule does that one's job.
_OTHER_NAMES = {
    "bare-except": words("E722"),
    "broad-except": words("BLE001"),
    "swallowed-error": words("S110 S112 B110 B112 BLE001 E722 SIM105"),
    "unclosed-resource": words("SIM115"),
    "no-encoding": words("PLW1514"),
    "no-timeout": words("S113 B113"),
    "complex-function": words("C901 PLR0912"),
}
_CWES = {number: cwe for number, (_, cwe) in bandit_rules.RULES.items()} | bandit_rules.REPLACED
_DIRECTIVE = re.compile(r"#\s*(noqa|nosec)\b:?([^#]*)", re.IGNORECASE)
_CODE = re.compile(r"\b[A-Z]+\d+\b|\b[a-z]+(?:-[a-z]+)+\b")


def merge(findings: Iterable[Finding], file: Inspection) -> Iterator[Finding]:
    starts = file.statement_starts
    judged = {(starts.get(line, line), cwe) for line, cwe in file.judged}
    comments: dict[int, str] = {}
    for line, comment in file.comments.items():
        start = starts.get(line, line)
        comments[start] = f"{comments.get(start, '')} {comment}"
    groups: dict[tuple[int, object], list[Finding]] = {}
    for finding in _with_undefined_names(findings, file.starred):
        start = starts.get(finding.line, finding.line)
        if _tool(finding) and finding.rule[1:] in _BLIND and (start, finding.cwe) in judged:
            continue
        if not _is_suppressed(finding, comments.get(start, "")):
            topic = finding.cwe or _SAME_PROBLEM.get(finding.rule, finding.rule)
            groups.setdefault((start, topic), []).append(finding)
    for group in groups.values():
        yield from _best(group)


def _tool(finding: Finding) -> int:
    """Which security tool found it: ours (0), Bandit (1) or ruff (2)."""
    is_code = finding.cwe is not None and finding.rule[1:].isdigit()
    return {"B": 1, "S": 2}.get(finding.rule[0], 0) if is_code else 0


def _best(group: list[Finding]) -> Iterable[Finding]:
    if group[0].cwe is not None:
        return [min(group, key=lambda f: (-notes.RANK[f.severity], _tool(f), f.line, f.rule))]
    from_ruff = [finding for finding in group if not finding.rule.startswith("mypy-")]
    return dict.fromkeys(from_ruff or group)


def _with_undefined_names(
    findings: Iterable[Finding], starred: tuple[str, ...]
) -> Iterator[Finding]:
    """Ruff finds undefined names, except after `import *`, where mypy knows the standard ones."""
    mypy_knows = starred and all(name.partition(".")[0] in STANDARD for name in starred)
    for finding in findings:
        if finding.rule != "mypy-name-defined":
            yield finding
        elif mypy_knows:
            yield msgspec.structs.replace(finding, severity="medium", aspect="lint")


def _is_suppressed(finding: Finding, comment: str) -> bool:
    names = {finding.rule, *_OTHER_NAMES.get(finding.rule, ())}
    for directive, rest in _DIRECTIVE.findall(comment):
        codes = set(_CODE.findall(rest))
        if names & codes:
            return True
        if finding.cwe and any(c[0] in "BS" and _CWES.get(c[1:]) == finding.cwe for c in codes):
            return True
        # A comment that names no rule cannot waive a team's policy.
        blanket = "security" if directive.lower() == "nosec" else "quality"
        names_nothing = not re.match(r"\s*([A-Z]+\d+|[a-z]+(-[a-z]+)+\s*(,|$))", rest)
        if names_nothing and finding.dimension == blanket and finding.aspect != "syntax":
            return True
    return False
