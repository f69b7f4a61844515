"""SWE-bench, by Carlos Jimenez, John Yang and colleagues (2023)."""

import contextlib
import json
import re
from pathlib import Path
from typing import Annotated

import msgspec

from codetrial.core.checks import Repository
from codetrial.core.environments import Environment
from codetrial.core.errors import InputError
from codetrial.core.limits import MEBIBYTE, Limits
from codetrial.core.records import Record
from codetrial.core.sources import PATCH_FILE, Source
from codetrial.core.tasks import Brief, Step, Suite, SuiteOptions, Task
from codetrial.repositories.patch_text import BadPatch, paths_in
from codetrial.suites.datasets import Pin, choose_variant, locate
from codetrial.suites.swebench.recipes import Recipe, recipe_for
from codetrial.suites.swebench.sources import Finder, Wanted
from codetrial.suites.task_rows import read_records

_COPY = "https://raw.githubusercontent.com/aorwall/moatless-tools/b365d4dca70e/benchmark/data"
_LITE = Pin(
    name="SWE-bench_Lite-test.json",
    size=3_772_957,
    sha256="0d8480e80e084e5d69b51051fd52810fcf4ff5f86c4a60211e7f3e3682c791d7",
    urls=(f"{_COPY}/princeton-nlp-SWE-bench_Lite-test.json",),
)
_DEV = Pin(
    name="SWE-bench_Lite-dev.json",
    size=254_631,
    sha256="82c09ba3aa33a140be74114dc446ff0b1a80f8f5717fb84f2e08ea645d32fe71",
    urls=(f"{_COPY}/princeton-nlp-SWE-bench_Lite-dev.json",),
)
VARIANTS = {"lite": (_LITE, _DEV), "lite-dev": (_DEV, _LITE)}
"""The split, and another whose instances are there for whoever names them."""
_LIMITS = Limits(
    cpu_seconds=1800,
    wall_seconds=1800,
    memory_bytes=8192 * MEBIBYTE,
    processes=512,
    disk_bytes=4096 * MEBIBYTE,
)
_REPORTS = "`codetrial swebench --run RUN` writes SWE-bench's own reports."
_STAND_IN = "A folder from --source stands in for an instance's base commit, unless it is a clone."


class _Instance(Record):
    task_id: Annotated[str, msgspec.Meta(pattern=r"\A\w[\w.+-]*\Z")] = msgspec.field(
        name="instance_id"
    )
    repo: Annotated[str, msgspec.Meta(pattern=r"\A\w[\w.-]*(/[\w.-]+)?\Z")]
    base_commit: str
    patch: str
    test_patch: str
    to_fix: str | list[str] = msgspec.field(name="FAIL_TO_PASS")
    to_keep: str | list[str] = msgspec.field(name="PASS_TO_PASS")
    problem_statement: str = ""
    version: str | float | None = None
    created_at: str | int | None = None


def load(options: SuiteOptions) -> Suite:
    split, other = choose_variant("swebench", VARIANTS, options.variant)
    chosen, others = _read(locate(split, options.data)), []
    if not options.data:
        with contextlib.suppress(InputError):
            others = _read(locate(other))
    finder = Finder(options.source, [each.base_commit for each in (*chosen, *others)])
    tasks = [_task(each, finder) for each in (*chosen, *others)]
    return Suite(
        name="swebench",
        tasks=tuple(tasks[: len(chosen)]),
        others=tuple(tasks[len(chosen) :]),
        notes=(_REPORTS, *([_STAND_IN] if finder.has_stood_in else [])),
    )


def _read(path: Path) -> list[_Instance]:
    return read_records(path, _Instance, "swebench")


def _task(instance: _Instance, finder: Finder) -> Task:
    version, patches = str(instance.version or ""), (instance.patch, instance.test_patch)
    found = finder.find(
        Wanted(instance.task_id, instance.repo, instance.base_commit, version, patches)
    )
    recipe = recipe_for(instance.repo, version, found.files)
    source = Source(
        snapshot=found.snapshot,
        commit=instance.base_commit,
        url=f"https://github.com/{instance.repo}.git",
        import_folders=recipe.import_folders,
        generated=recipe.generated,
        image_folder="/testbed",
        image_python="/opt/miniconda3/envs/testbed/bin/python",
        image_only="" if recipe.python else _no_recipe(instance.repo, version),
    )
    brief = Brief(prompt=instance.problem_statement.strip(), answer_file=PATCH_FILE, source=source)
    check = _check(instance, source, recipe)
    # Docker Hub takes no double underscore.
    image = f"docker.io/swebench/sweb.eval.x86_64.{instance.task_id.lower()}:latest"
    return Task(
        id=instance.task_id,
        steps=(Step(brief=brief, checks=(check,), reference={PATCH_FILE: instance.patch}),),
        limits=_LIMITS,
        family=instance.repo,
        date=day[0] if (day := re.match(r"\d{4}-\d\d-\d\d", str(instance.created_at))) else "",
        environment=Environment(
            python=recipe.python, packages=recipe.packages, image=image.replace("__", "_1776_")
        ),
    )


def _no_recipe(repo: str, version: str) -> str:
    return (
        f"there is no recipe for {f'{repo} {version}'.strip()}, so it runs only in its image. "
        "Use --sandbox container. docs/repositories.md lists the recipes."
    )


def _check(instance: _Instance, source: Source, recipe: Recipe) -> Repository:
    to_fix, to_keep = (_names(instance, names) for names in (instance.to_fix, instance.to_keep))
    arguments: tuple[str, ...] = ()
    if recipe.runner == "pytest":
        # The lists were read off logs, and a few hold a progress mark such as [100%].
        to_fix, to_keep = (tuple(n for n in names if n[:1] != "[") for names in (to_fix, to_keep))
    else:
        arguments = recipe.arguments_for(_test_files(instance))
    if not to_fix and not to_keep:
        raise InputError(f"{instance.task_id} names no test, so any patch would resolve it.")
    return Repository(
        source=source,
        test_patch=instance.test_patch,
        to_fix=to_fix,
        to_keep=to_keep,
        runner=recipe.runner,
        arguments=arguments,
        program=recipe.program,
        runner_files=recipe.runner_files,
        names_from_log=True,
        renames=recipe.renames,
    )


def _names(instance: _Instance, names: str | list[str]) -> tuple[str, ...]:
    try:
        listed = msgspec.convert(json.loads(names) if isinstance(names, str) else names, list[str])
    except (ValueError, RecursionError):
        raise InputError(
            f"{instance.task_id}: {names[:40]!r} is no list of tests. Write FAIL_TO_PASS and "
            "PASS_TO_PASS as JSON lists of names."
        ) from None
    return tuple(dict.fromkeys(listed))


def _test_files(instance: _Instance) -> list[str]:
    try:
        return [path for path in paths_in(instance.test_patch) if path.endswith(".py")]
    except BadPatch as error:
        raise InputError(f"{instance.task_id}: `test_patch` cannot be read: {error}.") from None
