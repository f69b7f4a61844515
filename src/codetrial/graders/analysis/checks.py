"""Runs every check that needs only one file's syntax tree."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import msgspec

from codetrial.core.findings import Finding
from codetrial.graders.analysis import (
    bandit_rules,
    complexity,
    handlers,
    imports,
    notes,
    policy,
    resources,
    weaknesses,
)
from codetrial.graders.analysis.names import Module
from codetrial.graders.analysis.options import Group, Policy
from codetrial.graders.analysis.results import Inspection
from codetrial.graders.analysis.taint.flows import find_flows


def inspect(
    module: Module, groups: tuple[Group, ...], rules: Policy, comments: Mapping[int, str]
) -> Inspection:
    found: list[Finding] = []
    judged: set[tuple[int, int]] = set()
    measures = None
    limit = rules.max_complexity if "policy" in groups else None
    if "security" in groups:
        with _contained("The taint analysis", found):
            flows, judged = find_flows(module)
            found += flows
        with _contained("The security rules", found):
            found += weaknesses.check(module)
        with _contained("Bandit", found):
            found += bandit_rules.check(module)
    if "quality" in groups or limit:
        with _contained("Radon", found):
            measures = complexity.measure(module)
            found += complexity.check(measures, limit)
    if "quality" in groups:
        with _contained("The error-handling rules", found):
            found += [*handlers.check(module, comments), *resources.check(module)]
    if "policy" in groups:
        found += policy.check(module, rules)
    return Inspection(
        findings=tuple(map(_encodable, found)),
        measures=measures,
        imports=tuple(imports.listed(module)),
        starred=tuple(module.starred),
        statement_starts=module.statement_starts(),
        judged=tuple(judged),
        comments=dict(comments),
    )


@contextmanager
def _contained(analyser: str, found: list[Finding]) -> Iterator[None]:
    """One check's failure on one file is a finding, and leaves the other checks running."""
    try:
        yield
    except ImportError:
        raise
    except Exception as error:
        found.append(notes.failure(analyser, f"it raised {type(error).__name__}"))


def _encodable(finding: Finding) -> Finding:
    # A message may quote a string literal, and a literal may hold half of a surrogate pair.
    message = finding.message.encode(errors="backslashreplace").decode()
    return msgspec.structs.replace(finding, message=message)
