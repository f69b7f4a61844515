"""Reads a Python project, finds its tests and runs them with its calls recorded."""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from codetrial.builders.base import Site
from codetrial.builders.chains.modules import Modules, module_names, read_modules
from codetrial.builders.chains.recordings import Seen, Studio
from codetrial.builders.functions.surroundings import Surroundings, this_python
from codetrial.core.environments import Environment
from codetrial.core.errors import InputError, SandboxError
from codetrial.core.sources import Files, Source
from codetrial.core.text import read_text
from codetrial.repositories import origins
from codetrial.repositories.diffs import as_files
from codetrial.repositories.paths import TestPaths, is_test_module
from codetrial.repositories.projects import describe_project, package_choices
from codetrial.repositories.sources import Checkout

_ASIDE = re.compile(
    r"(docs?|examples?|bench(marks?)?|build|dist)/.*|(setup|noxfile|versioneer)\.py"
    r"|(.*/)?(conftest\.py|__main__\.py|(_?vendor(ed)?|third_party|site-packages)/.*)"
)
"""Code that is not the project's own, or is not there to be imported."""
_COPIES = re.compile(r"(build|dist|\.\w+)/.*|(.*/)?(site-packages|node_modules)/.*")
_HOLDS_TESTS = re.compile(rb"(?m)^class \w+\(.*TestCase\)|^def test_")
_PROSE = (".md", ".rst", ".txt", ".doctest")


class Project(NamedTuple):
    files: Files
    modules: Modules
    import_folders: tuple[str, ...]
    packages: tuple[str, ...]


def read_project(source: Path, python: str) -> Project:
    files = _files(source)
    described = describe_project(files, python or this_python())
    files = as_files(described.generated) | files
    tests = TestPaths(files)
    code = [n for n in files if n not in tests and not _ASIDE.fullmatch(n)]
    modules = read_modules(files, module_names(code, described.import_folders))
    if not modules.by_name:
        raise InputError(f"{source} holds no Python module. Name the project's top folder.")
    return Project(files, modules, described.import_folders, described.packages)


def _files(source: Path) -> Files:
    if source.suffix == ".py" and source.is_file():
        return as_files({source.name: read_text(source)})
    if source.is_file():
        if not source.name.endswith(origins.ARCHIVES):
            raise InputError(f"{source} is no project. Name a folder, a .tar.gz or a .py file.")
        return origins.read_archive(source)
    files = origins.read_folder(source)
    # A package's own folder is imported from the one above.
    prefix = f"{source.name}/" if "__init__.py" in files and "pyproject.toml" not in files else ""
    return {prefix + name: file for name, file in files.items()}


def open_studio(project: Project, site: Site) -> tuple[Studio, Surroundings]:
    options, sandbox = site.options, site.workshop.sandbox
    source = Source(import_folders=project.import_folders)
    layout = Checkout(source=source, files=project.files, in_image=False).layout()
    errors = []
    for packages in package_choices(project.packages, options.packages):
        environment = Environment(python=options.python or this_python(), packages=packages)
        try:
            surroundings = Surroundings(sandbox, environment, options.python, project.modules.tops)
        except SandboxError as error:
            errors.append(error)
            continue
        workshop = dataclasses.replace(site.workshop, sandbox=sandbox.within(environment))
        return Studio(project.modules, layout, workshop), surroundings
    raise errors[0]


def record_tests(project: Project, studio: Studio, site: Site) -> list[Seen]:
    runs = list(_runs(project))
    if not runs:
        raise InputError(
            f"{site.options.source} has no tests or doctests, so there are no calls to record. "
            "Name a copy that has them: some source distributions leave them out."
        )
    site.progress("test runs", 0, len(runs))
    recorded = studio.workshop.map(lambda run: studio.record(*run), runs)
    site.progress("test runs", len(runs), len(runs))
    return [event for events in recorded for event in events]


def _runs(project: Project) -> Iterator[tuple[str, object]]:
    """A run for each top folder, so that one broken conftest.py does not stop them all."""
    folders: dict[str, list[str]] = defaultdict(list)
    doctests = {}
    for path, (data, _) in sorted(project.files.items()):
        module = project.modules.by_path.get(path)
        if _COPIES.fullmatch(path):
            continue
        if is_test_module(path) or (path.endswith(".py") and _HOLDS_TESTS.search(data)):
            folders[path.partition("/")[0] if "/" in path else ""].append(path)
        if b">>> " in data and (module or path.endswith(_PROSE)):
            doctests[path] = module.name if module else ""
    yield from (("pytest", paths) for paths in folders.values())
    if doctests:
        yield "doctest", doctests
