"""Where codetrial keeps things."""

import os
from pathlib import Path


def store_folder() -> Path:
    return Path(os.environ.get("CODETRIAL_HOME") or ".codetrial").expanduser().absolute()


def cache_folder() -> Path:
    """Holds only what can be made again: downloads, converted models, expected outputs."""
    if chosen := os.environ.get("CODETRIAL_CACHE"):
        return Path(chosen).expanduser().absolute()
    import platformdirs

    return platformdirs.user_cache_path("codetrial")


def data_folder() -> Path | None:
    chosen = os.environ.get("CODETRIAL_DATA")
    return Path(chosen).expanduser().absolute() if chosen else None
