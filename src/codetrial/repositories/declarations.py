"""What a Python project says of itself. Its files are read as text: setup.py is never run."""

import ast
import configparser
import contextlib
import posixpath
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from codetrial.core.sources import Files
from codetrial.languages.python.parsing import parse

_REQUIREMENTS = re.compile(
    r"((tests?|requirements)/)?[^/]*requirements[^/]*\.txt|requirements/\w+\.txt"
)
_SCM_FILES = (
    "tool.setuptools_scm.write_to",
    "tool.setuptools_scm.version_file",
    "tool.hatch.build.hooks.vcs.version-file",
)


@dataclass
class Declared:
    name: str = ""
    version: str = ""
    pythons: str = ""
    """The versions that it runs on, such as `>=3.12`."""
    requires: list[str] = field(default_factory=list)
    groups: dict[str, list[str]] = field(default_factory=dict)
    """Extras, dependency groups and files of requirements, by name."""
    entry_points: dict[str, list[str]] = field(default_factory=dict)
    folders: list[str] = field(default_factory=list)
    """Where its packages are."""
    version_file: str = ""
    """Written by a build, from git's tags."""

    def add_group(self, name: str, requirements: object) -> None:
        self.groups.setdefault(name.lower(), []).extend(_texts(requirements))


def is_declaration(name: str) -> bool:
    usual = ("pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "pytest.ini", "PKG-INFO")
    return name in usual or bool(_REQUIREMENTS.fullmatch(name))


def read_declarations(files: Files) -> Declared:
    texts = {n: files[n][0].decode("utf-8-sig", "replace") for n in files if is_declaration(n)}
    found = Declared()
    readers = {"pyproject.toml": _pyproject, "setup.cfg": _setup_cfg, "setup.py": _setup_py}
    for name, read in (readers | {"tox.ini": _tox}).items():
        # A file that makes no sense declares nothing, and the tests then show what is missing.
        with contextlib.suppress(
            ValueError, TypeError, AttributeError, RecursionError, configparser.Error
        ):
            read(texts.get(name, ""), found)
    for name in sorted(filter(_REQUIREMENTS.fullmatch, texts)):
        purpose = re.sub(r"requirements|\.txt$|[/_.-]", "", name)
        if purpose and purpose != "base":
            found.add_group(purpose, list(_listed(name, texts, set())))
        elif not found.requires:
            found.requires = list(_listed(name, texts, set()))
        else:
            found.add_group("dev", list(_listed(name, texts, set())))
    return found


def _texts(value: object) -> list[str]:
    items = value.splitlines() if isinstance(value, str) else value
    if not isinstance(items, list | tuple):
        return []
    return [item.strip() for item in items if isinstance(item, str) and item.strip()]


def _at(table: Any, route: str) -> Any:
    for key in route.split("."):
        table = table.get(key, {}) if isinstance(table, dict) else {}
    return table


def _pyproject(text: str, found: Declared) -> None:
    table = tomllib.loads(text)
    project, poetry = _at(table, "project"), _at(table, "tool.poetry")
    found.name = str(project.get("name") or poetry.get("name", ""))
    found.version = str(project.get("version") or poetry.get("version", ""))
    by_poetry = _poetry_range(str(_at(poetry, "dependencies").get("python", "*")))
    found.pythons = str(project.get("requires-python") or by_poetry)
    found.requires += _texts(project.get("dependencies")) + _poetry(_at(poetry, "dependencies"))
    for groups in (_at(project, "optional-dependencies"), _at(table, "tool.pdm.dev-dependencies")):
        for name, requirements in groups.items():
            found.add_group(name, requirements)
    for name, items in (groups := _at(table, "dependency-groups")).items():
        included = [
            groups.get(item.get("include-group")) for item in items if isinstance(item, dict)
        ]
        for requirements in (items, *included):
            found.add_group(name, requirements)
    for name, group in _at(poetry, "group").items():
        found.add_group(name, _poetry(_at(group, "dependencies")))
    found.add_group("dev", _poetry(_at(poetry, "dev-dependencies")))
    found.add_group("dev", _at(table, "tool.uv.dev-dependencies"))
    found.add_group("test", _at(table, "tool.hatch.envs.test.dependencies"))
    scripts = {"console_scripts": _at(project, "scripts") | _at(poetry, "scripts")}
    for group, points in (_at(project, "entry-points") | _at(poetry, "plugins") | scripts).items():
        found.entry_points[group] = [f"{name} = {target}" for name, target in points.items()]
    found.folders += _texts(_at(table, "tool.setuptools.packages.find.where"))
    found.folders += _texts(_at(table, "tool.setuptools.package-dir").get(""))
    found.version_file = next((str(v) for route in _SCM_FILES if (v := _at(table, route))), "")


def _poetry(table: dict[str, Any]) -> list[str]:
    found = []
    for name, rule in table.items():
        rule = rule if isinstance(rule, dict) else {"version": rule}
        if name != "python" and "version" in rule and not rule.get("optional"):
            extras = f"[{','.join(rule['extras'])}]" if rule.get("extras") else ""
            found.append(name + extras + _poetry_range(str(rule["version"])))
    return found


def _poetry_range(text: str) -> str:
    if found := re.fullmatch(r"\^((0\.)*)(\d+)[\w.]*", text):
        return f">={text[1:]},<{found[1]}{int(found[3]) + 1}"
    if found := re.fullmatch(r"~(\d+(\.\d+)?)[\w.]*", text):
        return f">={text[1:]},=={found[1]}.*"
    return f"=={text}" if text[:1].isdigit() else text if text[:1] in "<>=!~" else ""


def _ini(text: str) -> dict[str, dict[str, str]]:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    parser.read_string(text)
    return {title: dict(parser[title]) for title in parser.sections()}


def _setup_cfg(text: str, found: Declared) -> None:
    table = _ini(text)
    options = table.get("options", {})
    folders = (line.partition("=") for line in _texts(options.get("package_dir")))
    more = {
        "extras_require": table.get("options.extras_require", {}),
        "entry_points": table.get("options.entry_points", {}),
        "package_dir": {name.strip(): folder.strip() for name, _, folder in folders},
    }
    _setup(table.get("metadata", {}) | options | more, found)


def _setup_py(text: str, found: Declared) -> None:
    module = ast.Module(parse(text) or [], [])
    names = {
        target.id: node.value
        for node in ast.walk(module)
        if isinstance(node, ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Name)
    }

    def value(node: ast.expr | None) -> Any:
        """As much of it as is written out."""
        match node:
            case ast.Constant():
                return node.value
            case ast.Name():
                return value(names.get(node.id))
            case ast.List() | ast.Tuple():
                return [value(item) for item in node.elts]
            case ast.Dict():
                return {
                    str(value(k)): value(v) for k, v in zip(node.keys, node.values, strict=True)
                }
            case ast.BinOp():
                return _texts(value(node.left)) + _texts(value(node.right))
            case ast.Call():
                return {word.arg: value(word.value) for word in node.keywords}
        return None

    for node in ast.walk(module):
        if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] == "setup":
            _setup(value(node), found)


def _setup(given: dict[str, Any], found: Declared) -> None:
    def table(key: str) -> dict[str, Any]:
        return given[key] if isinstance(given.get(key), dict) else {}

    found.name = found.name or "".join(_texts(given.get("name")))
    found.version = found.version or "".join(_texts(given.get("version")))
    found.pythons = found.pythons or "".join(_texts(given.get("python_requires")))
    found.requires += _texts(given.get("install_requires"))
    found.add_group("test", given.get("tests_require"))
    for name, requirements in table("extras_require").items():
        found.add_group(name, requirements)
    for group, points in table("entry_points").items():
        found.entry_points.setdefault(group, []).extend(_texts(points))
    found.folders += _texts(table("package_dir").get(""))
    found.version_file = found.version_file or table("use_scm_version").get("write_to") or ""


def _tox(text: str, found: Declared) -> None:
    """A line for some environments only, such as `py27: mock`, is no requirement, and is lost."""
    found.add_group("tox", _ini(text).get("testenv", {}).get("deps"))


def _listed(name: str, texts: dict[str, str], seen: set[str]) -> Iterator[str]:
    seen.add(name)
    for line in _texts(texts.get(name, "").replace("\\\n", " ")):
        if included := re.match(r"(?:-r|--requirement)[ =]*(\S+)", line):
            other = posixpath.normpath(posixpath.join(posixpath.dirname(name), included[1]))
            yield from () if other in seen else _listed(other, texts, seen)
        else:
            yield line.partition(" --")[0]
