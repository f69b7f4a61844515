"""What the operator decides about previews: the `[previews]` table of codetrial.toml."""

import re
from typing import Annotated

import msgspec

from codetrial.core.errors import InputError
from codetrial.core.options import find_config
from codetrial.core.records import Record
from codetrial.core.settings import parse_settings, read_table

_Count = Annotated[int, msgspec.Meta(ge=1, le=100_000)]
_Seconds = Annotated[float, msgspec.Meta(gt=0, le=86_400)]
_GUIDE = "See docs/previews.md."
_FORMS = {
    "python_packages": (r"(?:\w+: )?[A-Za-z0-9][\w.-]*(?:==[\w.!+]+)?", "NAME or NAME==VERSION"),
    "npm_packages": (r"(?:@[a-z0-9][\w.-]*/)?[a-z0-9][\w.-]*@\d+\.\d+\.\d+[\w.-]*", "NAME@1.2.3"),
    "url": (r"(?:https?://[\w.-]+(?::\d+)?/?)?", "an origin, such as https://previews.example.org"),
}


class Settings(Record):
    host: str = "127.0.0.1"
    port: Annotated[int, msgspec.Meta(ge=0, le=65_535)] = 0
    url: str = ""
    """Where visitors reach that port, behind a reverse proxy."""
    python_packages: tuple[str, ...] = ()
    npm_packages: tuple[str, ...] = ()
    default_packages: bool = True
    """Whether the built-in allow list applies besides those two."""
    max_open: _Count = 200
    max_servers: _Count = 8
    idle_seconds: _Seconds = 300
    life_seconds: _Seconds = 3600
    run_seconds: _Seconds = 30
    """Of CPU time, for a program in the interpreter."""
    memory: Annotated[int, msgspec.Meta(ge=256, le=1 << 24)] = 4096
    keep_warm: bool = True
    """Keeps a spare process, with its library imported, for each kind of server in use."""


def load_settings() -> Settings:
    path = find_config()
    where = f"{path}: [previews]: "
    settings = parse_settings(read_table(path, "previews", _GUIDE), Settings, where, _GUIDE)
    for name, (pattern, form) in _FORMS.items():
        given = getattr(settings, name)
        for value in [given] if isinstance(given, str) else given:
            if not re.fullmatch(pattern, value):
                raise InputError(f"{where}`{name}` cannot hold {value!r}. Write {form}.")
    return settings
