"""Where codetrial keeps things, and where a person's path leads."""

import os
from pathlib import Path


def expanded(name: str | os.PathLike[str]) -> Path:
    """As in a shell, `~name` stays where there is no such user. Path.expanduser would raise."""
    return Path(os.path.expanduser(name))


def store_folder() -> Path:
    return expanded(os.environ.get("CODETRIAL_HOME") or ".codetrial").absolute()


def cache_folder() -> Path:
    """Holds only what can be made again: downloads, converted models, expected outputs."""
    if chosen := os.environ.get("CODETRIAL_CACHE"):
        return expanded(chosen).absolute()
    import platformdirs

    return platformdirs.user_cache_path("codetrial")


def data_folder() -> Path | None:
    chosen = os.environ.get("CODETRIAL_DATA")
    return expanded(chosen).absolute() if chosen else None
