"""Mypy, on copies of the files, with no configuration, plugins or installed packages."""

import json
import os
import re
import secrets
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from codetrial.core.findings import Finding
from codetrial.graders.analysis import notes, processes
from codetrial.graders.analysis.environment import modules_in
from codetrial.graders.analysis.imports import STANDARD
from codetrial.graders.analysis.options import AnalysisOptions, Project

# These ask for annotations, or are about what we hide from mypy.
_NOT_BUGS = ("var-annotated", "has-type", "no-redef", "import", "method-assign")
_FLAGS = [
    "--config-file=", f"--cache-dir={os.devnull}", "--no-site-packages", "--output=json",
    "--ignore-missing-imports", "--follow-imports=silent", "--explicit-package-bases",
    "--implicit-optional", "--allow-redefinition", "--no-error-summary",
    *(f"--disable-error-code={code}" for code in _NOT_BUGS),
]  # fmt: skip
_SHADOWS_STUBS = STANDARD | {"typing_extensions", "mypy_extensions"}


def check(
    files: Sequence[int],
    texts: Mapping[int, str],
    paths: Sequence[str],
    options: AnalysisOptions,
) -> dict[int, list[Finding]]:
    seconds = processes.allowance(options.cpu_seconds, [texts[file] for file in files])
    # No answer can guess this, so none can import another.
    prefix = f"m{secrets.token_hex(6)}_"
    if not isinstance(options.mode, Project):
        names = {f"{prefix}{file}.py": file for file in files}
        # On real projects this flag is mostly noise, but short answers are seldom annotated.
        return _run(names, texts, {}, prefix, seconds, "--check-untyped-defs")
    found: dict[int, list[Finding]] = {}
    rounds, neighbours = _layout(files, paths, Path(options.mode.root).absolute(), prefix)
    for names in rounds:
        try:
            found |= _run(names, texts, neighbours, prefix, seconds)
        except processes.AnalyserFailed as failure:
            if failure.suspects or not neighbours:
                raise
            # A module that they import is at fault, so they are checked without their imports.
            found |= _run(names, texts, {}, prefix, seconds)
    return found


def _layout(
    files: Sequence[int], paths: Sequence[str], root: Path, prefix: str
) -> tuple[list[dict[str, int]], dict[str, Path]]:
    """Each file under its module's name, and the project's other top-level modules."""
    given = {root / path for path in paths}
    rounds: list[dict[str, int]] = [{}]
    bases = dict.fromkeys([root / "src", root])
    for file in files:
        path = root / paths[file]
        base = path.parent
        while base.name.isidentifier() and (
            base / "__init__.py" in given or (base / "__init__.py").is_file()
        ):
            base = base.parent
        name = _module_file(path, base, root, f"{prefix}{file}")
        # Two files of one module name cannot be in the same run.
        free = next((names for names in rounds if not _clashes(name, names)), None)
        if free is None:
            rounds.append(free := {})
        free[name] = file
        if base != path.parent:
            bases[base] = None
    neighbours = {
        entry.name: entry
        for base in reversed(bases)
        for module in modules_in(base) - _SHADOWS_STUBS
        for entry in (base / module, base / f"{module}.py")
        if entry.exists()
    }
    return rounds, neighbours


def _module_file(path: Path, base: Path, root: Path, unique: str) -> str:
    if base == path.parent and path.is_relative_to(root):
        # A loose script is named after its folders too, which keeps each conftest.py apart.
        base = root / "src" if path.is_relative_to(root / "src") else root
    parts = path.relative_to(base).with_suffix("").parts
    if not all(part.isidentifier() for part in parts) or parts[0] in _SHADOWS_STUBS | {"__init__"}:
        parts = (unique, "module")
    return "/".join(parts) + (".pyi" if path.suffix == ".pyi" else ".py")


def _clashes(name: str, names: Mapping[str, int]) -> bool:
    module = name.rpartition(".")[0].removesuffix("/__init__")
    return any(
        module + ending in names for ending in (".py", ".pyi", "/__init__.py", "/__init__.pyi")
    )


def _run(
    names: Mapping[str, int],
    texts: Mapping[int, str],
    neighbours: Mapping[str, Path],
    prefix: str,
    seconds: int,
    *flags: str,
) -> dict[int, list[Finding]]:
    with tempfile.TemporaryDirectory(prefix="codetrial-mypy-") as scratch:
        copies, links = Path(scratch, "copies"), Path(scratch, "links")
        copies.mkdir()
        _link(neighbours, links)
        for name, file in names.items():
            (copies / name).parent.mkdir(parents=True, exist_ok=True)
            (copies / name).write_text(texts[file], encoding="utf-8")
        listing = Path(scratch, "files")
        listing.write_text("\n".join(names or ["-c", "pass"]), encoding="utf-8")
        variables = {"MYPYPATH": os.pathsep.join([str(copies), str(links)])}
        arguments = [*_FLAGS, *flags, f"@{listing}"]
        done = processes.run("mypy", arguments, copies, seconds, variables=variables)
    output, errors = (stream.decode(errors="replace") for stream in (done.stdout, done.stderr))
    if done.returncode > 1 or (done.returncode and not output):
        # What stopped it is the last thing that it says.
        mentioned = re.findall(r"[\w/]+\.pyi?", errors or output.strip().rpartition("\n")[2])
        suspects = [names[name] for name in mentioned if name in names]
        raise processes.AnalyserFailed("it stopped with an error", suspects)
    return _findings(output, names, prefix)


def _findings(output: str, names: Mapping[str, int], prefix: str) -> dict[int, list[Finding]]:
    found: dict[int, list[Finding]] = {file: [] for file in names.values()}
    for report in (json.loads(line) for line in output.split("\n") if line.startswith("{")):
        owner = names.get(Path(report["file"]).as_posix())
        if owner is not None and report["severity"] == "error":
            message = re.sub(rf"{prefix}\d+", "__main__", report["message"])
            rule = f"mypy-{report['code'] or 'misc'}"
            found[owner].append(
                notes.quality(max(report["line"], 1), rule, "low", "types", message)
            )
    return found


def _link(neighbours: Mapping[str, Path], folder: Path) -> None:
    """Shows mypy the project's modules, but not one that would hide a standard one from it."""
    folder.mkdir()
    for name, target in neighbours.items():
        try:
            (folder / name).symlink_to(target)
        except OSError:
            return  # Windows may forbid links. Those modules' types are then unknown.
