"""Checks a table of settings against the record that holds them."""

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from codetrial.core.errors import InputError
from codetrial.core.records import Record
from codetrial.core.text import read_toml

_Settings = TypeVar("_Settings", bound=Record)


def read_table(path: Path | None, name: str, guide: str) -> dict[str, Any]:
    """Empty where there is no file, or no such table in it."""
    table = read_toml(path).get(name, {}) if path else {}
    if not isinstance(table, dict):
        raise InputError(f"{path}: [{name}] must be a table. {guide}")
    return table


def parse_settings(
    table: Mapping[str, Any],
    kind: type[_Settings],
    where: str,
    guide: str,
    normalised: Callable[[str, Any], Any] = lambda name, value: value,
) -> _Settings:
    """An error begins with `where`, ends with `guide`, and quotes the value as it was given."""
    given = underscored(table)
    for name in given:
        if name not in kind.__struct_fields__:
            from difflib import get_close_matches

            near = get_close_matches(name, kind.__struct_fields__, 1)
            fix = f"Did you mean `{near[0]}`?" if near else guide
            raise InputError(f"{where}there is no setting `{name}`. {fix}")
    try:
        return msgspec.convert({name: normalised(name, given[name]) for name in given}, kind)
    except msgspec.ValidationError as error:
        cause = str(error)
        if found := re.fullmatch(r"(?s)(.*) - at (?:`key` in )?`\$\.(\w+).*", cause):
            cause = f"`{found[2]}` cannot be {given[found[2]]!r}. {found[1].replace('`', '')}"
        raise InputError(f"{where}{cause}. {guide}") from None


def underscored(table: Mapping[str, Any]) -> dict[str, Any]:
    return {name.replace("-", "_"): value for name, value in table.items()}


def path_in(file: Path, path: str) -> str:
    """A path in a settings file is relative to the file, wherever the command is run."""
    return str(file.parent / os.path.expanduser(path))
