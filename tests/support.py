"""Helpers that tests of every layer import."""

import os
from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def require(present, reason):
    """Skip where something optional is absent; in CI it must be there."""
    if present:
        return
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def shared_data(relative=""):
    path = DATA / relative
    require(path.exists(), f"needs ../shared/data/{relative}")
    return path
