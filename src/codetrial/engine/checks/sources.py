"""Finds the Python files to check, and reads them as Python would."""

import contextlib
import io
import re
import tokenize
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from codetrial.core import text
from codetrial.core.errors import InputError
from codetrial.core.findings import Finding, Severity
from codetrial.engine.checks.project import Project, as_text, is_excluded
from codetrial.engine.checks.settings import Settings

SUFFIXES = (".py", ".pyi", ".pyw")
_SHEBANG = re.compile(rb"#![^\n]*(python|pypy|uv run)")


@dataclass(slots=True)
class Sources:
    """By name, from the project's root."""

    paths: dict[str, Path] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    """About files that cannot be read, or that Python would refuse."""
    notes: list[str] = field(default_factory=list)
    excluded: int = 0

    def refuse(self, name: str, line: int, rule: str, severity: Severity, message: str) -> None:
        finding = Finding(
            path=name,
            line=line,
            rule=rule,
            dimension="quality",
            severity=severity,
            message=message,
            aspect="syntax",
        )
        self.findings.append(finding)


def read_sources(paths: Sequence[Path], project: Project, settings: Settings) -> Sources:
    sources = Sources()
    seen = set()
    # A link comes after its target, so that the file is reported under its real name.
    for path in sorted(_python_files(paths, project, sources), key=Path.is_symlink):
        name, real = project.name_of(path), path.resolve()
        if is_excluded(name, settings.exclude):
            sources.excluded += 1
        elif real not in seen:
            seen.add(real)
            sources.paths[name] = path
            _read(name, sources, settings.max_file_kb)
    return sources


def _python_files(paths: Sequence[Path], project: Project, sources: Sources) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        message = f"This folder cannot be read, so it was not checked: {error.strerror}."
        sources.refuse(project.name_of(Path(error.filename)), 1, "unreadable", "medium", message)

    for path in paths:
        if path.is_dir():
            found = project.walk(path, unreadable)
            own = (f for f in found if f not in project.ignored and not f.name.startswith("."))
            yield from filter(_is_python, own)
        elif _is_python(path):
            yield path
        else:
            sources.notes.append(f"{as_text(path.name)} is not Python, and was not checked.")


def _is_python(path: Path) -> bool:
    if not path.suffix:
        with contextlib.suppress(OSError), path.open("rb") as file:
            return bool(_SHEBANG.match(file.read(200)))
    return path.suffix.lower() in SUFFIXES


def _read(name: str, sources: Sources, most_kb: int) -> None:
    try:
        with sources.paths[name].open("rb") as file:
            data = file.read(most_kb * 1024 + 1)
    except OSError as error:
        message = f"This file cannot be read, so it was not checked: {error.strerror}."
        sources.refuse(name, 1, "unreadable", "medium", message)
        return
    if len(data) > most_kb * 1024:
        # Medium, or padding would hide a file from a gate.
        message = (
            f"This file is over {most_kb:,} kB, so it was not checked. "
            "Exclude it, or raise `max_file_kb` in [check]."
        )
        sources.refuse(name, 1, "file-too-large", "medium", message)
        return
    source, fault = decode(data)
    if source is not None:
        sources.texts[name] = source
    if fault:
        message = f"Python cannot read this file: {fault[1]}. Save it as UTF-8."
        sources.refuse(name, fault[0], "encoding-error", "high", message)


def decode(data: bytes) -> tuple[str | None, tuple[int, str] | None]:
    """The text, where it can be made out; and the line and cause, where Python would refuse it."""
    encoding, mark = text.detect_encoding(data)
    fault = (1, f"it is saved as {encoding.upper()}")
    if encoding == "utf-8":
        try:
            unix = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            declared = tokenize.detect_encoding(io.BytesIO(_ascii_head(unix)).readline)[0]
            return _storable(unix.decode(declared)), None
        except UnicodeDecodeError as error:
            line = error.object[: error.start].count(b"\n") + 1
            fault = (line, f"byte 0x{error.object[error.start]:02x} is not valid {error.encoding}")
        except (SyntaxError, LookupError, ValueError):
            fault = (1, "its coding comment names no text encoding that fits it")
    try:
        return _storable(text.decode(data[mark:], "", encoding=encoding)), fault
    except (InputError, UnicodeError):
        return None, fault


def _ascii_head(data: bytes) -> bytes:
    """tokenize refuses other bytes in the first two lines before it has seen the coding comment."""
    mark = data[: text.detect_encoding(data[:3])[1]] if data.startswith(b"\xef") else b""
    head = b"\n".join(data[len(mark) :].split(b"\n", 2)[:2])
    return mark + re.sub(rb"[\x00\x80-\xff]", b"?", head)


def _storable(source: str) -> str:
    return text.unix_newlines(source).encode(errors="replace").decode()
