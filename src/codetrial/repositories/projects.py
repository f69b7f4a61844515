"""How to run an ordinary pytest project's tests without installing the project."""

import posixpath
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from packaging.markers import UndefinedComparison, UndefinedEnvironmentName
from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name

from codetrial.core.records import Tree
from codetrial.core.sources import Files
from codetrial.repositories.declarations import Declared, read_declarations
from codetrial.repositories.paths import runner_section
from codetrial.repositories.snapshots import is_safe

_NOT_FOR_TESTS = re.compile(
    r"(black|bump-?2?version|build|codecov|coveralls|flake8|ipython|isort|jupyter|mkdocs|mypy|nox"
    r"|pip-tools|pre-commit|pylint|pyright|ruff|sphinx|tox|twine|types|wheel)(-.*)?"
)
_NOT_FOR_TESTS_GROUP = re.compile(r"doc|lint|typ|bench|build|release")
_MINORS = range(9, 15)
"""Of the versions of Python 3 that the sandbox runs."""
# What a project's pytest settings take for granted.
_PLUGINS = {
    r"--cov\b": "pytest-cov",
    r"(?<![\w-])(-n ?(auto|\d)|--numprocesses|--dist\b)": "pytest-xdist",
    r"--timeout|'timeout'": "pytest-timeout",
    r"asyncio.mode": "pytest-asyncio",
    r"--benchmark": "pytest-benchmark",
}


class Project(NamedTuple):
    packages: tuple[str, ...]
    import_folders: tuple[str, ...]
    generated: Tree


def describe_project(files: Files, python: str) -> Project:
    """Of `files`, only those that `is_declaration` accepts need their content."""
    declared = read_declarations(files)
    folders = _import_folders(declared, files)
    generated = {} if "PKG-INFO" in files and _has_metadata(files) else _metadata(declared, folders)
    if is_safe(declared.version_file):
        generated[declared.version_file] = version_module(_version(declared))
    return Project(_packages(declared, files, python), folders, generated)


def python_for(files: Files) -> str:
    """Our own version, or else the nearest that the project allows."""
    own = sys.version_info.minor
    try:
        allowed = SpecifierSet(read_declarations(files).pythons)
    except InvalidSpecifier:
        allowed = SpecifierSet()
    fitting = [n for n in (own, *_MINORS) if f"3.{n}.0" in allowed or f"3.{n}.99" in allowed]
    return f"3.{min(fitting, key=lambda minor: abs(minor - own), default=own)}"


def optional_packages(files: Files, python: str) -> tuple[str, ...]:
    """Those of its other extras and groups. Tests often take them for granted."""
    declared = read_declarations(files)
    groups = [name for name in declared.groups if not _NOT_FOR_TESTS_GROUP.search(name)]
    lines = [line for name in groups for line in declared.groups[name]]
    found = _requirements(lines, declared, python, set())
    return tuple(sorted({str(each) for each in found if not _is_tool(each)}, key=str.lower))


def package_choices(declared: Sequence[str], extra: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """As declared, and then without versions: an old pin may not work on this Python."""
    replaced = set(map(_name_of, extra))
    kept = [package for package in declared if _name_of(package) not in replaced]
    loose = dict.fromkeys(re.split(r"[<>=!~]", package)[0] for package in kept)
    yield from dict.fromkeys([(*kept, *extra), (*loose, *extra)])


def _name_of(requirement: str) -> str:
    return canonicalize_name(re.split(r"[^\w.-]", requirement)[0])


def _is_tool(requirement: Requirement) -> bool:
    return bool(_NOT_FOR_TESTS.fullmatch(canonicalize_name(requirement.name)))


def version_module(version: str) -> str:
    numbers = tuple(map(int, re.findall(r"\d+", version)[:3]))
    return f"__version__ = version = {version!r}\n__version_tuple__ = version_tuple = {numbers}\n"


def _import_folders(declared: Declared, files: Files) -> tuple[str, ...]:
    usual = [
        folder
        for folder in ("src", "lib")
        if f"{folder}/__init__.py" not in files
        and any(name.startswith(f"{folder}/") and name.endswith(".py") for name in files)
    ]
    named = filter(is_safe, map(posixpath.normpath, declared.folders))
    return tuple(dict.fromkeys([*named, *usual, "."]))


def _has_metadata(files: Files) -> bool:
    return any(name.endswith(".egg-info/PKG-INFO") for name in files)


def _version(declared: Declared) -> str:
    return declared.version if re.fullmatch(r"\d[\w.+!]*", declared.version) else "0.0.0"


def _metadata(declared: Declared, folders: tuple[str, ...]) -> Tree:
    """So that the project finds its own version, plugins and commands."""
    if not re.fullmatch(r"[A-Za-z0-9][\w.-]*", declared.name):
        return {}
    stem = f"{canonicalize_name(declared.name).replace('-', '_')}-{_version(declared)}"
    folder = posixpath.normpath(f"{folders[0]}/{stem}.dist-info")
    about = f"Metadata-Version: 2.1\nName: {declared.name}\nVersion: {_version(declared)}\n"
    groups = [f"[{g}]\n" + "\n".join(p) + "\n" for g, p in declared.entry_points.items() if p]
    points = {f"{folder}/entry_points.txt": "\n".join(groups)} if groups else {}
    return {f"{folder}/METADATA": about} | points


def _packages(declared: Declared, files: Files, python: str) -> tuple[str, ...]:
    groups = declared.groups
    for_tests = [line for name in groups if "test" in name for line in groups[name]]
    general = [line for name in ("dev", "develop", "tox") for line in groups.get(name, ())]
    tools = [
        found
        for found in _requirements(for_tests or general, declared, python, set())
        if for_tests or not _is_tool(found)
    ]
    wanted = [*_requirements(declared.requires, declared, python, set()), *tools]
    settings = [
        runner_section(name, files.get(name)) for name in ("pyproject.toml", "setup.cfg", "tox.ini")
    ]
    text = f"{settings} {files.get('pytest.ini')}"
    implied = {"pytest", *(name for sign, name in _PLUGINS.items() if re.search(sign, text))}
    implied -= {canonicalize_name(name) for name in (declared.name, *(r.name for r in wanted))}
    return tuple(sorted({*map(str, wanted), *implied}, key=str.lower))


def _requirements(
    lines: Iterable[str], declared: Declared, python: str, seen: set[str]
) -> Iterator[Requirement]:
    """Those from the package index. The project's own extras are followed."""
    versions = {"python_version": python, "python_full_version": f"{python}.99"}
    for line in lines:
        try:
            found = Requirement(line.partition(" #")[0])
            if found.marker and not found.marker.evaluate(versions | {"sys_platform": "linux"}):
                continue
        except (InvalidRequirement, UndefinedComparison, UndefinedEnvironmentName):
            continue
        found.marker = None
        if canonicalize_name(found.name) == canonicalize_name(declared.name):
            for extra in sorted(found.extras - seen):
                seen.add(extra)
                yield from _requirements(declared.groups.get(extra, ()), declared, python, seen)
        elif not found.url:
            yield found
