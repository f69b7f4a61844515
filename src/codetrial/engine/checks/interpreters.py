"""The project's interpreter, and a sandbox view of it and its packages."""

import importlib.metadata
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from codetrial.core.errors import InputError
from codetrial.core.records import Record
from codetrial.core.text import read_toml
from codetrial.engine.checks.project import Project, is_shared
from codetrial.graders.analysis import options as analysis_options
from codetrial.graders.analysis.environment import Environment, modules_in
from codetrial.graders.analysis.manifests import canonical
from codetrial.languages.python import programs
from codetrial.sandbox.view import View, make_view

_OLDEST = (3, 9)
_QUESTION = (
    "import json, sys; print(json.dumps({'version': sys.version_info[:3], "
    "'prefixes': [sys.base_prefix, sys.base_exec_prefix]}))"
)
# Each tool, with the distributions that it needs.
_TOOLS = {
    "pytest": ("pytest", "pluggy", "iniconfig", "packaging", "pygments"),
    "coverage": ("coverage",),
    "hypothesis": ("hypothesis", "sortedcontainers"),
}
_NEVER_SHOWN = re.compile(r"codetrial\b|__editable__|__pycache__$|.*\.(pth|egg-link)$|\.")


class _Answer(Record):
    version: tuple[int, int, int]
    prefixes: tuple[str, ...]


class Toolchain(Record):
    view: View
    name: str
    command: str
    """How a person would start it."""
    import_folders: tuple[str, ...]
    """From the project's root."""


def choose_interpreter(root: Path, named: str | None) -> str | None:
    """None means the one that runs codetrial."""
    if named is not None:
        path = Path(shutil.which(named) or os.path.expanduser(named)).absolute()
        path = path / "bin" / "python" if os.path.isdir(path) else path
        if not os.path.isfile(path):
            raise InputError(f"{named}: there is no such interpreter. Check the path.")
        return str(path)
    active = os.environ.get("VIRTUAL_ENV", "")
    # pre-commit activates an environment that holds only the hook.
    if os.environ.get("PRE_COMMIT") and os.path.realpath(active) == os.path.realpath(sys.prefix):
        active = ""
    for folder in (root / ".venv", root / "venv", *([Path(active).absolute()] if active else [])):
        for program in (folder / "bin" / "python", folder / "Scripts" / "python.exe"):
            if os.path.isfile(program):
                return str(program)
    return None


def toolchain_for(project: Project, python: str | None, *, trusted: bool) -> Toolchain:
    base = _base_of(python or sys.executable)
    if python and not trusted:
        _refuse_the_projects_own(base, project)
    answer = _ask(base)
    version = answer.version[:2]
    name = f"Python {'.'.join(map(str, answer.version))}"
    if version < _OLDEST:
        raise InputError(f"{python} is {name}. Running code needs 3.9 or later: use --python.")
    environment = Environment(analysis_options.Project(root=str(project.root), interpreter=python))
    sites = [site for site in environment.sites if _is_site_of(site, version)]
    folders = _import_folders(project.root, sites)
    own = {name for folder in folders for name in _own_modules(project.root / folder)}
    packages: dict[str, Path] = {}
    for entry in (entry for site in sites for entry in _entries(site)):
        if entry.name.partition(".")[0] not in own:
            packages.setdefault(entry.name, entry)
    for tool, needs in _TOOLS.items():
        if tool not in packages:
            for distribution in (each for each in needs if each not in packages):
                packages = _lendable(distribution, version) | packages
    view = make_view((), programs.view().runtimes, interpreter=(base, answer.prefixes))
    return Toolchain(
        view=msgspec.structs.replace(view, packages=tuple(map(str, packages.values()))),
        name=name,
        command=python or sys.executable,
        import_folders=tuple(folders),
    )


def _base_of(python: str) -> str:
    """The interpreter outside the virtual environment, which may hold a link or a copy."""
    real = Path(python).resolve()
    settings = real.parent.parent / "pyvenv.cfg"
    if not settings.is_file():
        return str(real)
    lines = (line.partition("=") for line in settings.read_text("utf-8", "replace").splitlines())
    values = {name.strip(): value.strip() for name, _, value in lines}
    minor = ".".join((values.get("version") or values.get("version_info", "")).split(".")[:2])
    for name in (f"python{minor}", "python3", "python"):
        if os.path.isfile(found := os.path.join(values.get("home", "/"), name)):
            return os.path.realpath(found)
    raise InputError(f"{settings}: its `home` holds no Python. Make the environment again.")


def _refuse_the_projects_own(base: str, project: Project) -> None:
    """The interpreter starts before the sandbox closes, so it must not be the project's code."""
    tops = [top for top in (project.root, project.repository) if top and not is_shared(top)]
    inside = any(Path(base).is_relative_to(top) for top in tops)
    if base != _base_of(sys.executable) and (
        inside or not re.fullmatch(r"(python|pypy)[\d.]*t?", os.path.basename(base))
    ):
        raise InputError(
            f"the project's interpreter is {base}, which is not a Python installed outside the "
            "project, and it would start outside the sandbox. If you trust it, name it with "
            "--python."
        )


def _ask(python: str) -> _Answer:
    """With -I and -S, no site folder, .pth file or variable is looked at."""
    environment = {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ}
    try:
        done = subprocess.run(
            [python, "-I", "-S", "-B", "-c", _QUESTION],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=environment,
            cwd="/",
            timeout=60,
            check=True,
        )
        return msgspec.json.decode(done.stdout, type=_Answer)
    except (OSError, subprocess.SubprocessError, msgspec.DecodeError):
        raise InputError(
            f"{python} does not start as Python 3. Name another with --python: the program "
            "itself or a virtual environment, not a shim."
        ) from None


def _is_site_of(site: Path, version: tuple[int, int]) -> bool:
    named = re.search(r"3\.(\d+)", site.parent.name)
    is_real = site.is_dir() and site.resolve().name.endswith("-packages")
    return is_real and (not named or int(named[1]) == version[1])


def _entries(site: Path) -> Iterator[Path]:
    for entry in sorted(site.iterdir()):
        # A link could show any of the user's folders.
        within = any(entry.resolve().is_relative_to(top) for top in (site.resolve(), "/nix/store"))
        if within and os.path.exists(entry) and not _NEVER_SHOWN.match(entry.name):
            yield entry.resolve() if entry.resolve().name == entry.name else entry


def _import_folders(root: Path, sites: Sequence[Path]) -> list[str]:
    """The usual ones, and those of an editable install."""
    homes = [root / "src", root / "lib"]
    if name := _declared_name(root):
        homes += [found.parents[1] for found in sorted(root.glob(f"*/{name}/__init__.py"))]
    folders = [home for home in homes if not os.path.exists(home / "__init__.py")]
    for file in (file for site in sites for file in sorted(site.glob("*.pth")) if file.is_file()):
        lines = file.read_text("utf-8", "replace").splitlines()
        folders += [Path(os.path.normpath(line.strip())) for line in lines if line.startswith("/")]
    inside = [f for f in (root, *folders) if f.is_relative_to(root) and os.path.isdir(f)]
    return list(dict.fromkeys(str(folder.relative_to(root)) for folder in inside))


def _declared_name(root: Path) -> str:
    try:
        name = canonical(read_toml(root / "pyproject.toml")["project"]["name"])
    except (InputError, KeyError, TypeError):
        return ""
    return name if name.isidentifier() else ""


def _own_modules(folder: Path) -> Iterator[str]:
    """An installed copy of one of these must not stand in for the code under test."""
    for name in modules_in(folder):
        if not (folder / name).is_dir() or os.path.exists(folder / name / "__init__.py"):
            yield name


def _lendable(name: str, version: tuple[int, int]) -> dict[str, Path]:
    """What one of codetrial's own distributions installs, if it supports that Python."""
    try:
        distribution = importlib.metadata.distribution(canonical(name))
    except importlib.metadata.PackageNotFoundError:
        return {}
    oldest = re.search(r">=\s*3\.(\d+)", str(distribution.metadata.get_all("Requires-Python")))
    if oldest and version < (3, int(oldest[1])):
        return {}
    tops = {file.parts[0] for file in distribution.files or ()}
    found = {top: Path(str(distribution.locate_file(top))) for top in tops}
    return {
        top: path for top, path in found.items() if not _NEVER_SHOWN.match(top) and path.exists()
    }
