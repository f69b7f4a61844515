"""What works on this machine. Each sandbox level is really tried; no provider is called."""

import importlib.util
import os
from collections.abc import Iterator

from codetrial._version import __version__
from codetrial.core.environments import PLAIN
from codetrial.core.errors import CodetrialError
from codetrial.core.extras import install_command
from codetrial.core.folders import cache_folder, data_folder, store_folder
from codetrial.core.limits import usable_cores
from codetrial.core.options import find_config, load_options
from codetrial.core.records import Record
from codetrial.graders.proof import prove
from codetrial.languages import toolchains
from codetrial.languages.base import Missing
from codetrial.languages.names import LANGUAGES
from codetrial.languages.python import programs
from codetrial.languages.views import view_at
from codetrial.models.addresses import SITES
from codetrial.sandbox import container
from codetrial.sandbox.levels import AUTOMATIC, FIXES
from codetrial.sandbox.pool import Pool
from codetrial.store.store import Store

_EXTRAS = {
    "local": (
        "local models",
        ("ctranslate2", "huggingface_hub", "jinja2", "safetensors", "tokenizers"),
    ),
    "check": ("analysers", ("bandit", "coverage", "mypy", "radon", "ruff")),
    "serve": ("server", ("fastapi", "uvicorn", "websockets")),
    "judge": ("screenshots", ("playwright",)),
    "cluster": ("Ray", ("ray",)),
}
_NEED_KEYS = ("openai", "anthropic", "google")


class Item(Record, omit_defaults=False):
    name: str
    ok: bool
    detail: str
    fix: str = ""


class Diagnosis(Record):
    version: str
    sandbox: str | None
    """The level that a run would choose."""
    checks: tuple[Item, ...]


def diagnose() -> Diagnosis:
    causes = {level: _try_level(level) for level in AUTOMATIC if level != "container"}
    # Trying it pulls an image, which is worth it only where no other level works.
    causes["container"] = _try_level("container") if all(causes.values()) else _try_engine()
    best = next((level for level, cause in causes.items() if not cause), None)
    levels = [
        Item(name=f"sandbox {level}", ok=False, detail=cause, fix=FIXES[level])
        if cause
        else Item(
            name=f"sandbox {level}", ok=True, detail="chosen" if level == best else "available"
        )
        for level, cause in causes.items()
    ]
    about = Item(
        name="codetrial",
        ok=True,
        detail=f"{__version__} on {programs.toolchain()}, {usable_cores()} cores",
    )
    checks = (about, *levels, *_languages(), *_places(), *_extras(), *_keys())
    return Diagnosis(version=__version__, sandbox=best, checks=checks)


def _languages() -> Iterator[Item]:
    """A library gets a line only where it is missing."""
    yield Item(name="python", ok=True, detail=programs.toolchain())
    for name in (name for name in LANGUAGES if name != "python"):
        language = toolchains.module(name)
        try:
            yield Item(name=name, ok=True, detail=language.locate().version)
        except CodetrialError as error:
            fix = LANGUAGES[name].install if isinstance(error, Missing) else ""
            yield Item(name=name, ok=False, detail=str(error), fix=fix)
            continue
        for title, library in language.LIBRARIES.items():
            if not library.present():
                detail = "not installed; only some tasks need it"
                yield Item(name=f"{name} {title}", ok=False, detail=detail, fix=library.install)


def _try_engine() -> str:
    try:
        container.engine()
    except CodetrialError as error:
        return str(error)
    return ""


def _try_level(level: str) -> str:
    try:
        with Pool(level, view_at(level, PLAIN), 1) as pool:
            prove(pool)
    except CodetrialError as error:
        return str(error)
    return ""


def _places() -> Iterator[Item]:
    try:
        with Store(create=False) as store:
            yield Item(name="store", ok=True, detail=f"{store_folder()}, {len(store.runs())} runs")
    except CodetrialError as error:
        yield Item(name="store", ok=False, detail=str(error))
    try:
        load_options({})
        yield Item(
            name="settings", ok=True, detail=str(find_config() or "no codetrial.toml: defaults")
        )
    except CodetrialError as error:
        yield Item(name="settings", ok=False, detail=str(error))
    yield Item(name="cache", ok=True, detail=str(cache_folder()))
    data = data_folder()
    if data and not data.is_dir():
        yield Item(
            name="data", ok=False, detail=f"{data} is no folder", fix="correct CODETRIAL_DATA"
        )
    else:
        yield Item(name="data", ok=True, detail=str(data or "downloaded on first use"))


def _extras() -> Iterator[Item]:
    for extra, (name, modules) in _EXTRAS.items():
        if missing := [module for module in modules if not importlib.util.find_spec(module)]:
            fix = install_command(extra)
            yield Item(name=name, ok=False, detail=f"{', '.join(missing)} not installed", fix=fix)
        else:
            yield Item(name=name, ok=True, detail="installed")


def _keys() -> Iterator[Item]:
    for provider in _NEED_KEYS:
        variables = SITES[provider].key_variables
        found = next((name for name in variables if os.environ.get(name)), None)
        detail = f"{found} is set" if found else "no key"
        yield Item(
            name=provider, ok=bool(found), detail=detail, fix="" if found else f"set {variables[0]}"
        )
