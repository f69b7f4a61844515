"""Accepted findings. Each is known by its rule and its line's text, not by the line's number."""

import json
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

import msgspec

from codetrial.core.check_reports import Placed
from codetrial.core.errors import InputError
from codetrial.core.findings import Finding
from codetrial.core.folders import expanded
from codetrial.core.records import Record, content_hash
from codetrial.core.text import read_text
from codetrial.engine.outputs import write_lines

_SOURCE_WIDTH = 200
_DEFINITION = re.compile(r"\s*(?:async\s+)?(?:def|class)\s+(\w+)")


class Accepted(Record):
    """It holds no source text, which could be the very secret that was found."""

    path: str
    rule: str
    dimension: str
    scope: str
    fingerprint: str


class _Baseline(Record):
    codetrial_baseline: int
    accepted: tuple[Accepted, ...]


def place(findings: Iterable[Finding], texts: Mapping[str, str]) -> list[Placed]:
    lines = {name: text.split("\n") for name, text in texts.items()}
    placed = []
    for finding in findings:
        upto = lines.get(finding.path, [])[: finding.line]
        source = upto[-1].strip() if len(upto) == finding.line else ""
        # Many tests and mutants share a line. The message's first part says which one is meant.
        which = finding.message.partition(": ")[0] if finding.dimension == "tests" else ""
        identity = (finding.path, finding.rule, finding.severity, "".join(source.split()), which)
        placed.append(
            Placed(
                **msgspec.structs.asdict(finding),
                source=source if len(source) <= _SOURCE_WIDTH else f"{source[:_SOURCE_WIDTH]}...",
                scope=_scope(upto),
                fingerprint=content_hash(identity)[:16],
            )
        )
    return placed


def _scope(lines: Sequence[str]) -> str:
    """Of the last line. It goes by indentation, because the file may not parse."""
    depth = None
    for line in reversed(lines):
        code = line.lstrip()
        indent = len(line) - len(code)
        if code and code[0] not in "#)" and (depth is None or indent < depth):
            if found := _DEFINITION.match(line):
                return found[1]
            if not (depth := indent):
                break
    return ""


def read_baseline(name: str) -> tuple[Accepted, ...]:
    path = expanded(name)
    if not os.path.exists(path):
        raise InputError(f"{name}: there is no such baseline. Make it with --write-baseline FILE.")
    try:
        baseline = msgspec.json.decode(read_text(path), type=_Baseline)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(
            f"{name}: this is not a baseline ({error}). "
            "Name another file, or delete it and make it again with --write-baseline."
        ) from None
    if baseline.codetrial_baseline != 1:
        raise InputError(f"{name}: this baseline is of a newer format. Upgrade codetrial.")
    return baseline.accepted


def unaccepted(findings: Sequence[Placed], accepted: Sequence[Accepted]) -> list[Placed]:
    """One entry hides one finding. Among equal lines, the one in the same function goes first."""
    in_scope = Counter((entry.fingerprint, entry.scope) for entry in accepted)
    anywhere = Counter(entry.fingerprint for entry in accepted)
    moved = []
    for finding in findings:
        if in_scope[finding.fingerprint, finding.scope]:
            in_scope[finding.fingerprint, finding.scope] -= 1
            anywhere[finding.fingerprint] -= 1
        else:
            moved.append(finding)
    left = []
    for finding in moved:
        anywhere[finding.fingerprint] -= 1
        if anywhere[finding.fingerprint] < 0:
            left.append(finding)
    return left


def write_baseline(
    path: str,
    findings: Iterable[Placed],
    earlier: Iterable[Accepted],
    is_stale: Callable[[Accepted], bool],
) -> tuple[Accepted, ...]:
    """Earlier entries stay, unless this check has looked at what they are about."""
    fields = Accepted.__struct_fields__
    entries = [entry for entry in earlier if not is_stale(entry)]
    entries += [Accepted(**{name: getattr(f, name) for name in fields}) for f in findings]
    entries.sort(key=msgspec.structs.astuple)
    # One entry a line, so that a change to the file is easy to review and merge.
    rows = ",\n".join(f"  {json.dumps(msgspec.to_builtins(entry))}" for entry in entries)
    write_lines(path, ['{"codetrial_baseline": 1, "accepted": [\n', rows, "\n]}\n"])
    return tuple(entries)
