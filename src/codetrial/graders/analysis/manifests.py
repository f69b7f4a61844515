"""The dependencies that a project declares, read as text: setup.py is never run."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from codetrial.core.errors import InputError
from codetrial.core.text import read_text, read_toml

_NAME = re.compile(r"\s*([A-Za-z0-9][\w.-]*)\s*($|[\[<>=!~;@(#\\])")
_SCRIPT_BLOCK = re.compile(r"(?m)^# /// script\n((?:#(?: .*)?\n)+?)# ///$")
_REQUIREMENT_FILES = (
    "*requirements*.txt",
    "*requirements*.in",
    "requirements/*.txt",
    "*/requirements*.txt",
)


class Declared(NamedTuple):
    name: str
    path: str
    line: int
    for_development: bool


def canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "_", name).lower()


def requirement_name(requirement: object) -> str | None:
    text = requirement if isinstance(requirement, str) else ""
    found = re.search(r"#egg=([\w.-]+)", text) or _NAME.match(text)
    return canonical(found[1]) if found else None


def declared(root: Path) -> list[Declared]:
    patterns = ("pyproject.toml", "Pipfile", "setup.cfg", "setup.py", *_REQUIREMENT_FILES)
    found = []
    for path in dict.fromkeys(path for pattern in patterns for path in sorted(root.glob(pattern))):
        if path.is_file():
            found += _declared_in(path, path.relative_to(root).as_posix())
    return found


def declared_by_script(source: str) -> list[str]:
    """In its inline metadata (PEP 723)."""
    block = _SCRIPT_BLOCK.search(source)
    try:
        listed = tomllib.loads(re.sub(r"(?m)^# ?", "", block[1]))["dependencies"] if block else []
    except (ValueError, KeyError, RecursionError):
        return []
    return list(filter(None, map(requirement_name, listed))) if isinstance(listed, list) else []


def _declared_in(path: Path, shown: str) -> list[Declared]:
    try:
        text = read_text(path)
        requirements = list(_requirements(path, text, shown))
    except InputError:
        return []  # A manifest that cannot be read declares nothing; its imports are reported.
    lines = [canonical(line) for line in text.split("\n")]
    found = []
    for requirement, for_development in requirements:
        if name := requirement_name(requirement):
            line = next((n for n, row in enumerate(lines, 1) if re.search(rf"\b{name}\b", row)), 1)
            found.append(Declared(name, shown, line, for_development))
    return found


def _requirements(path: Path, text: str, shown: str) -> Iterator[tuple[object, bool]]:
    if path.name in ("pyproject.toml", "Pipfile"):
        yield from _from_toml(read_toml(path))
    elif path.name == "setup.py":
        for block in re.findall(
            r"(?is)(?:require|depend)\w*['\"]?\s*[=:]\s*([\[{(].*?[\]})])\s*[,\n)]", text
        ):
            yield from ((item[1], False) for item in re.findall(r"(['\"])(.*?)\1(?!\s*:)", block))
    elif path.name == "setup.cfg":
        blocks = re.findall(
            r"(?m)^(?:install_requires\s*=|\[options.extras_require\])(.*\n?(?:[^\[\n].*\n?)*)",
            text,
        )
        for block in blocks:
            yield from (
                (line, False) for line in block.split("\n") if not re.match(r"\w+\s*=[^=]", line)
            )
    else:
        for_development = bool(re.search("dev|test|doc|lint", shown))
        yield from ((line, for_development) for line in text.split("\n"))


def _from_toml(document: dict[str, Any]) -> Iterator[tuple[object, bool]]:
    shipped = (
        "project/dependencies",
        "project/optional-dependencies/*",
        "tool/poetry/dependencies",
        "packages",
    )
    development = (
        "dependency-groups/*", "build-system/requires", "dev-packages", "tool/uv/dev-dependencies",
        "tool/poetry/dev-dependencies", "tool/poetry/group/*/dependencies",
    )  # fmt: skip
    for route in (*shipped, *development):
        for table in _at(document, route.split("/")):
            if isinstance(table, list | dict):
                yield from ((item, route in development) for item in table if item != "python")


def _at(node: object, keys: list[str]) -> Iterator[object]:
    if not keys:
        yield node
    elif isinstance(node, dict):
        for child in node.values() if keys[0] == "*" else [node.get(keys[0])]:
            yield from _at(child, keys[1:])
