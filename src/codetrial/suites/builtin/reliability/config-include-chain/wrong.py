# Flaw: an optional include also excuses required files that are missing below it.
import json
import os
from pathlib import Path


class ConfigError(Exception):
    def __init__(self, reason: str, chain: list[str]) -> None:
        self.reason = reason
        self.chain = chain


def _merge(base: dict, later: dict, chain: list[str]) -> None:
    for key, new in later.items():
        old = base.get(key)
        if old is None or new is None or not (isinstance(old, dict) or isinstance(new, dict)):
            base[key] = new
        elif isinstance(old, dict) and isinstance(new, dict):
            _merge(old, new, chain)
        else:
            raise ConfigError("conflict", chain)


def _load(path: str | Path, parents: list[str], optional: bool) -> dict:
    real = os.path.realpath(path)
    chain = [*parents, real]
    if real in parents:
        raise ConfigError("cycle", chain)
    try:
        own = json.loads(Path(real).read_text(encoding="utf-8"))
    except FileNotFoundError as error:
        if optional:
            return {}
        raise ConfigError("missing", chain) from error
    except OSError as error:
        raise ConfigError("unreadable", chain) from error
    except UnicodeDecodeError as error:
        raise ConfigError("encoding", chain) from error
    except ValueError as error:
        raise ConfigError("syntax", chain) from error
    if not isinstance(own, dict):
        raise ConfigError("shape", chain)
    names = own.pop("include", [])
    if not (
        isinstance(names, list)
        and all(isinstance(name, str) and name.removeprefix("?") for name in names)
    ):
        raise ConfigError("shape", chain)
    config: dict = {}
    for name in names:
        included = _load(
            Path(real).parent / name.removeprefix("?"), chain, optional or name.startswith("?")
        )
        _merge(config, included, chain)
    _merge(config, own, chain)
    return config


def load_config(path: str) -> dict:
    if not isinstance(path, str):
        raise TypeError("path must be a str")
    return _load(path, [], optional=False)
