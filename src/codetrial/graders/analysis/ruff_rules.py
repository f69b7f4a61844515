"""Ruff, with our choice of rules and none of the project's configuration."""

import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath

import msgspec

from codetrial.core.findings import Finding, Severity
from codetrial.graders.analysis import bandit_rules, notes, processes
from codetrial.graders.analysis.names import words
from codetrial.graders.analysis.options import AnalysisOptions, Project

_QUALITY = "F,E71,E721,B,PLE,PLW,PLR0124,PLR0133,PLR1704,ASYNC2,A001,C4,SIM1,W605,TRY002,TRY203"
# Left out: what our own rules do better, and what is mostly noise on good code.
_IGNORED = (
    "F405,B008,B009,B010,B027,B028,B905,PLW0603,PLW2901,PLW1641,PLW0108,C408,C401,C416,"
    "SIM102,SIM105,SIM108,SIM112,SIM114,SIM115,SIM117,ASYNC240,PLE0704"
)
_BANDIT_ONLY = words("613 614 615 703")
_SECURITY = ",".join(f"S{number}" for number in bandit_rules.RULES if number not in _BANDIT_ONLY)
# These fail whenever the line runs.
_CERTAIN_BUGS = words(
    "F821 F823 F501 F502 F503 F505 F506 F507 F508 F509 F521 F524 F525 F631 F634 F901 B002 B016 "
    "B030 PLE0100 PLE0101 PLE0118 PLE0241 PLE1300 PLE1307 PLW0133 PLW0711 PLW1501"
)
_ERROR_HANDLING = words("B904 B012 B014 B016 B025 B029 B030 PLW0133 PLW0711 PLW1510 TRY002 TRY203")
_IMPORTS = words("F401 F403")


class _Place(msgspec.Struct):
    row: int


class _Report(msgspec.Struct):
    code: str | None
    filename: str
    location: _Place
    message: str


def check(
    files: Sequence[int],
    texts: Mapping[int, str],
    paths: Sequence[str],
    options: AnalysisOptions,
) -> dict[int, list[Finding]]:
    from ruff.__main__ import find_ruff_bin

    in_project = isinstance(options.mode, Project)
    chosen = {"quality": _QUALITY, "security": _SECURITY}
    arguments = ["check", "--isolated", "--no-cache", "--exit-zero", "--no-respect-gitignore"]
    arguments += ["--output-format=json", "--target-version=py313", f"--ignore={_IGNORED}"]
    arguments += [f"--select={','.join(chosen[g] for g in options.groups if g in chosen)}"]
    # In a package's __init__.py, an unused import is an export.
    arguments += ["--per-file-ignores=__init__.py:F401,__init__.py:F403"]
    arguments += [] if in_project else ["--ignore-noqa"]
    with tempfile.TemporaryDirectory(prefix="codetrial-ruff-") as scratch:
        for file in files:
            target = Path(scratch, _name(file, paths[file], in_project))
            target.parent.mkdir(exist_ok=True)
            target.write_text(texts[file], encoding="utf-8")
        seconds = processes.allowance(options.cpu_seconds, [texts[file] for file in files])
        done = processes.run(str(find_ruff_bin()), [*arguments, "."], Path(scratch), seconds)
    if done.returncode or b"panicked" in done.stderr:
        raise processes.AnalyserFailed(processes.last_words(done))
    found: dict[int, list[Finding]] = {file: [] for file in files}
    for report in msgspec.json.decode(done.stdout or b"[]", type=list[_Report]):
        file = int(re.findall(r"source_(\d+)", report.filename)[-1])
        found[file].append(_finding(report))
    return found


def _name(file: int, path: str, in_project: bool) -> str:
    given = PurePath(path)
    if in_project and given.name == "__init__.py":
        return f"source_{file}/__init__.py"
    return f"source_{file}.pyi" if in_project and given.suffix == ".pyi" else f"source_{file}.py"


def _finding(report: _Report) -> Finding:
    code, line = report.code or "", report.location.row
    if not re.fullmatch(r"[A-Z]+\d+", code):
        return notes.failure("Ruff", report.message)
    if re.fullmatch(r"S\d+", code):
        return bandit_rules.finding(code, line, report.message)
    severity: Severity = "medium" if code in _CERTAIN_BUGS else "low"
    aspect = (
        "error-handling" if code in _ERROR_HANDLING else "imports" if code in _IMPORTS else "lint"
    )
    return notes.quality(line, code, severity, aspect, report.message)
