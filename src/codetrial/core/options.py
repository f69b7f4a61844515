"""Everything that a person can set: by flag, by keyword or in codetrial.toml, in that order."""

import datetime
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from codetrial.core.errors import InputError
from codetrial.core.records import Record, without_numpy
from codetrial.core.settings import parse_settings, path_in, underscored
from codetrial.core.text import read_toml

FILE_NAME = "codetrial.toml"
_OTHER_TABLES = ("policy", "check", "gate", "arena", "previews")
_Count = Annotated[int, msgspec.Meta(ge=1, le=1_000_000)]
_Amount = Annotated[float, msgspec.Meta(ge=0, le=1e9)]


class Options(Record):
    suite: tuple[str, ...] = ()
    data: str | None = None
    variant: str | None = None
    language: str | None = None
    source: str | None = None
    since: datetime.date | None = None
    tasks: tuple[str, ...] = ()
    limit: _Count | None = None
    perturb: Annotated[int, msgspec.Meta(ge=0, le=100)] = 0

    model: tuple[str, ...] = ()
    strategy: tuple[str, ...] = ("direct",)
    turns: tuple[Literal["multi-turn", "single-turn"], ...] = ("multi-turn",)
    earlier: tuple[Literal["own", "reference"], ...] = ("own",)
    temperature: tuple[_Amount, ...] = ()
    reasoning_effort: tuple[str, ...] = ()
    tools: tuple[Literal["none", "python"], ...] = ("none",)
    n: _Count = 1
    top_p: Annotated[float, msgspec.Meta(gt=0, le=1)] | None = None
    seed: int | None = None
    max_tokens: _Count | None = None
    system: str | None = None
    prompts: dict[str, str] = {}
    base_url: str | None = None
    api: Literal["chat", "responses", "completions"] | None = None
    concurrency: Annotated[int, msgspec.Meta(ge=1, le=1024)] = 8
    retries: Annotated[int, msgspec.Meta(ge=0, le=100)] = 5
    budget: _Amount | None = None
    price: tuple[_Amount, _Amount] | None = None
    prices: dict[str, tuple[_Amount, _Amount]] = {}

    max_steps: Annotated[int, msgspec.Meta(ge=1, le=1000)] | None = None
    max_seconds: Annotated[float, msgspec.Meta(gt=0, le=86_400)] | None = None
    max_cost: Annotated[float, msgspec.Meta(gt=0, le=1e9)] | None = None
    tool_calls: Literal["native", "text"] | None = None
    command: tuple[str, ...] = ()
    allow_network: bool = False
    allow_env: tuple[str, ...] = ()
    allow_read: tuple[str, ...] = ()

    extract: bool = False
    k: tuple[_Count, ...] = ()
    grade: tuple[str, ...] = ()
    workers: Annotated[int, msgspec.Meta(ge=1, le=1024)] | None = None
    timeout: Annotated[float, msgspec.Meta(gt=0, le=86_400)] | None = None
    memory: Annotated[int, msgspec.Meta(ge=64, le=1 << 24)] | None = None
    sandbox: str | None = None
    cluster: str | None = None
    cache: bool = True
    out: str | None = None


_LISTS = {
    "suite", "tasks", "model", "strategy", "turns", "temperature", "reasoning_effort", "tools",
    "k", "grade", "earlier", "command", "allow_env", "allow_read",
}  # fmt: skip
_GRANTS = ("allow_network", "allow_env", "allow_read")
"""Never from the file, which may have come with someone else's project."""


def find_config() -> Path | None:
    here = Path.cwd()
    # Unlike Path.is_file, this does not raise for a folder that may not be searched.
    return next((f for d in (here, *here.parents) if os.path.isfile(f := d / FILE_NAME)), None)


def load_options(given: Mapping[str, Any]) -> Options:
    """A value of None in `given` counts as not given."""
    settings: dict[str, Any] = {}
    if path := find_config():
        table = underscored(read_toml(path))
        settings = {name: value for name, value in table.items() if name not in _OTHER_TABLES}
        _refuse_misspelt_tables(path, settings)
        parse_options(settings, f"{path}: ")
        if grant := next((name for name in _GRANTS if name in settings), None):
            raise InputError(
                f"{path}: a file cannot grant an agent anything. Remove `{grant}`, "
                f"and give --{grant.replace('_', '-')} with the command."
            )
        settings = _with_paths_from(path, settings)
    return parse_options(settings | {k: v for k, v in given.items() if v is not None})


def _refuse_misspelt_tables(path: Path, settings: Mapping[str, Any]) -> None:
    for name, value in settings.items():
        if isinstance(value, dict) and name not in Options.__struct_fields__:
            tables = ", ".join(f"[{each}]" for each in (*_OTHER_TABLES, "prompts", "prices"))
            raise InputError(f"{path}: there is no setting `{name}`. The tables are {tables}.")


def parse_options(given: Mapping[str, Any], where: str = "") -> Options:
    return parse_settings(given, Options, where, "See docs/commands.md.", _normalised)


def _normalised(name: str, value: Any) -> Any:
    value = os.fspath(value) if isinstance(value, os.PathLike) else without_numpy(value)
    if name not in _LISTS:
        return value
    items = value if isinstance(value, list | range) else [value]
    as_text = (os.PathLike, int) if name == "tasks" else os.PathLike
    return [str(item) if isinstance(item, as_text) else item for item in items]


def _with_paths_from(file: Path, settings: dict[str, Any]) -> dict[str, Any]:
    paths = settings.keys() & {"data", "out", "source"}
    moved = {name: path_in(file, settings[name]) for name in paths}
    prompts = {name: path_in(file, path) for name, path in settings.get("prompts", {}).items()}
    suites = _normalised("suite", settings.get("suite", []))
    suites = [folder if os.path.isdir(folder := path_in(file, name)) else name for name in suites]
    return settings | moved | {"prompts": prompts, "suite": suites}
