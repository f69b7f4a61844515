"""Checks the licences of dependencies, and of theirs, against a policy's list."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from importlib.metadata import Distribution

from codetrial.core.findings import Finding
from codetrial.graders.analysis import notes
from codetrial.graders.analysis.environment import Environment
from codetrial.graders.analysis.manifests import requirement_name

_MAX_NAME_LENGTH = 100
"""A longer `License` field is the licence's text, not its name."""
_SPELLINGS = (
    (r"^mit\b(?!-)|\(mit\)|^expat", "MIT"),
    (r"^apache.*\b2|^apache software", "Apache-2.0"),
    (r"(3|three).clause|new bsd|modified bsd|^bsd.3$", "BSD-3-Clause"),
    (r"(2|two).clause|simplified bsd|^bsd.2$", "BSD-2-Clause"),
    (r"^bsd( licen[sc]e)?$", "BSD"),
    (r"^isc\b", "ISC"),
    (r"^python software foundation|^psfl?$", "PSF-2.0"),
    (r"^(mozilla public licen[sc]e|mpl).*2", "MPL-2.0"),
    (r"unlicense\b", "Unlicense"),
)


def _spdx(name: str) -> str:
    """One spelling for each licence, so that a policy and metadata can differ in theirs."""
    text = name.strip().lower()
    if gnu := re.search(r"\b([al]?gpl)[- ]?v?(\d)?(\.\d)?", text):
        return f"{gnu[1]}-{gnu[2]}{gnu[3] or '.0'}" if gnu[2] else gnu[1]
    return next((spdx.lower() for pattern, spdx in _SPELLINGS if re.search(pattern, text)), text)


def _is_listed(name: str, allowed: Sequence[str]) -> bool:
    licence = _spdx(name)
    for entry in allowed:
        wanted = entry.lower() if "*" in entry else _spdx(entry)
        # Classifiers say only "BSD", and policies often name only the family.
        same_family = licence.startswith(f"{wanted}-") or (
            licence == "bsd" and wanted.startswith("bsd")
        )
        if fnmatchcase(licence, wanted) or same_family:
            return True
    return False


def is_allowed(expression: str, allowed: Sequence[str]) -> bool:
    """Evaluates an SPDX expression, innermost brackets first."""
    while inner := re.search(r"\(([^()]* (?:AND|OR) [^()]*)\)", expression):
        verdict = "\1" if is_allowed(inner[1], allowed) else "\0"
        expression = expression[: inner.start()] + verdict + expression[inner.end() :]
    return any(
        all(
            name == "\1" or _is_listed(name.partition(" WITH ")[0], allowed)
            for name in choice.split(" AND ")
        )
        for choice in expression.split(" OR ")
    )


def licence_of(distribution: Distribution) -> str | None:
    fields = distribution.metadata
    if expression := fields.get_all("License-Expression"):
        return str(expression[0])
    classifiers = (
        item for item in fields.get_all("Classifier") or () if item.startswith("License ::")
    )
    names = [
        item.rpartition(" :: ")[2] for item in classifiers if not item.endswith("OSI Approved")
    ]
    stated = str((fields.get_all("License") or [""])[0]).strip()
    if names and not (names == ["BSD License"] and _spdx(stated).startswith("bsd-")):
        return " OR ".join(names)
    first_line = stated.partition("\n")[0].strip()
    return first_line if 0 < len(first_line) <= _MAX_NAME_LENGTH and stated != "UNKNOWN" else None


def check(
    name: str, line: int, environment: Environment, allowed: Sequence[str]
) -> Iterator[Finding]:
    """Findings about one dependency and all that it needs."""
    queue = [name]
    for current in queue:
        subject = f"`{name}`" if current == name else f"`{current}`, which `{name}` needs,"
        distribution = environment.distributions.get(current)
        if distribution is None:
            if current == name:
                message = f"{subject} is not installed, so its licence cannot be checked."
                yield notes.violation(line, "unknown-licence", message, "low")
            continue
        licence = licence_of(distribution)
        if licence is None:
            yield notes.violation(line, "unknown-licence", f"{subject} states no licence.")
        elif not is_allowed(licence, allowed):
            message = f"{subject} is licensed under {licence}, which the policy does not allow."
            yield notes.violation(line, "banned-licence", message)
        needs = (requirement_name(r) for r in distribution.requires or () if "extra ==" not in r)
        queue += [need for need in dict.fromkeys(needs) if need and need not in queue]
