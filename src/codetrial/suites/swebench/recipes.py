"""How each of SWE-bench's repositories is tested, from recipes.toml."""

import functools
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from codetrial.core.records import Record, Tree
from codetrial.core.sources import Files


class Recipe(Record, forbid_unknown_fields=True):
    python: str = ""
    """Empty where the tests run only in the official image."""
    packages: tuple[str, ...] = ()
    import_folders: tuple[str, ...] = (".",)
    generated: Tree = {}
    runner: Literal["pytest", "unittest", "own"] = "pytest"
    command: tuple[str, ...] = ()
    labels_from: str = ""
    """The runner takes the names of modules under this folder, and not paths."""
    program: str = ""
    runner_files: tuple[str, ...] = ()
    renames: dict[str, str] = {}

    def arguments_for(self, paths: list[str]) -> tuple[str, ...]:
        if self.labels_from:
            paths = [p.removeprefix(self.labels_from)[:-3].replace("/", ".") for p in paths]
        return (*self.command, *paths)


def recipe_for(repo: str, version: str, files: Callable[[], Files] | None = None) -> Recipe:
    """For a repository that is not listed, one is made from what its source declares."""
    if repo not in recipes():
        return _inferred(files()) if files else Recipe(import_folders=("src", "lib", "."))
    table = dict(recipes()[repo])
    for build in table.pop("builds", ()):
        if version in build["versions"]:
            packages = table.get("packages", []) + build.get("packages", [])
            table |= {"python": build["python"], "packages": packages}
    recipe = msgspec.convert(table, Recipe)
    if not recipe.python:
        return replace(recipe, packages=(), generated={})
    numbers = version.replace(".", ", ")
    generated = {
        path.format(version=version): text.format(version=version, numbers=numbers)
        for path, text in recipe.generated.items()
    }
    return replace(recipe, generated=generated)


@functools.cache
def recipes() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def _inferred(files: Files) -> Recipe:
    from codetrial.repositories.projects import describe_project, python_for

    python = python_for(files)
    return Recipe(python=python, **describe_project(files, python)._asdict())
