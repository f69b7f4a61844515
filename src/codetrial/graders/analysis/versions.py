"""Compares the findings of two versions of a file."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from codetrial.core.findings import Finding


def by_path(findings: Iterable[Finding]) -> defaultdict[str, list[Finding]]:
    grouped = defaultdict(list)
    for finding in findings:
        grouped[finding.path].append(finding)
    return grouped


def introduced(
    now: Iterable[Finding],
    before: Iterable[Finding],
    texts_now: Mapping[str, str],
    texts_before: Mapping[str, str],
) -> Iterator[Finding]:
    """The findings that an earlier version of one file did not have, wherever its lines moved."""
    inherited = Counter(_identities(before, texts_before).values())
    for finding, identity in _identities(now, texts_now).items():
        inherited[identity] -= 1
        if inherited[identity] < 0 or finding.aspect == "syntax":
            yield finding


def _identities(findings: Iterable[Finding], texts: Mapping[str, str]) -> dict[Finding, object]:
    lines: dict[str, list[str]] = {}
    identities: dict[Finding, object] = {}
    for finding in findings:
        if finding.path not in lines:
            lines[finding.path] = texts.get(finding.path, "").split("\n")
        source = "".join(lines[finding.path][finding.line - 1 : finding.line]).split()
        message = re.sub(r"\bline \d+", "", finding.message)
        identities[finding] = (finding.rule, finding.severity, message, *source)
    return identities
