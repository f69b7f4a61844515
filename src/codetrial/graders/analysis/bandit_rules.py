"""Bandit's checks, and the rank by real risk of each rule that it shares with ruff."""

import io
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from codetrial.core.findings import Finding, Severity
from codetrial.graders.analysis import notes
from codetrial.graders.analysis.names import Module

_RANKED: list[tuple[Severity, int, str]] = [
    ("high", 94, "201"),
    ("high", 295, "501"),
    ("medium", 295, "323 507"),
    ("medium", 22, "202"),
    ("medium", 78, "601 602 604 605"),
    ("medium", 79, "701"),
    ("medium", 95, "102 307"),
    ("medium", 319, "312 321 508 509"),
    ("medium", 326, "505"),
    ("medium", 327, "303 304 305 324 502 503"),
    ("medium", 377, "306"),
    ("medium", 502, "301 302 506 614"),
    ("medium", 611, "313 314 315 316 317 318 319"),
    ("medium", 732, "103"),
    ("medium", 94, "612"),
    ("medium", 838, "613"),
    ("low", 78, "609"),
    ("low", 79, "308 702 703 704"),
    ("low", 89, "610 611"),
    ("low", 327, "504"),
    ("low", 377, "108"),
    ("low", 494, "615"),
    ("low", 605, "104"),
]
RULES = {number: (severity, cwe) for severity, cwe, text in _RANKED for number in text.split()}
"""By the number that Bandit's `B` and ruff's `S` rule share. The rules left out are no risk
(asserts, imports, any use of subprocess or random), or our own rules do their job."""

REPLACED = {
    **dict.fromkeys(("105", "106", "107"), 798),
    **dict.fromkeys(("603", "606", "607"), 78),
    "310": 918,
    "311": 338,
    "608": 89,
}
"""The CWE of our rule that takes the place of each, for suppression comments that name them."""


def finding(rule: str, line: int, message: str) -> Finding:
    severity, cwe = RULES[rule[1:]]
    return notes.security(line, rule, severity, cwe, re.sub(r"\s+", " ", message).strip())


def check(module: Module) -> Iterator[Finding]:
    from bandit.core import meta_ast, metrics, node_visitor

    counts = metrics.Metrics()
    counts.begin("source.py")
    data = io.BytesIO(module.text.encode())
    # With no `nosec` lines: suppression comments are applied later, for all the tools alike.
    visitor = node_visitor.BanditNodeVisitor(
        "./source.py", data, meta_ast.BanditMetaAst(), _tests(), False, {}, counts
    )
    visitor.process(module.text)
    for issue in visitor.tester.results:
        if issue.test_id[1:] in RULES:
            yield finding(issue.test_id, max(issue.lineno, 1), issue.text)


@cache
def _tests() -> Any:
    from bandit.core import config, test_set

    return test_set.BanditTestSet(config.BanditConfig(), {"include": {f"B{n}" for n in RULES}})
