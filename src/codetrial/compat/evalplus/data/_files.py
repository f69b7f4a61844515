"""Finds the data file that EvalPlus's arguments and variables name."""

import gzip
import hashlib
import os
from pathlib import Path
from typing import Any

from codetrial.core.errors import InputError
from codetrial.core.tasks import SuiteOptions
from codetrial.suites import evalplus

Problems = dict[str, dict[str, Any]]


def suite_name(dataset: str) -> str:
    if dataset not in ("humaneval", "mbpp"):
        raise InputError(f"the dataset cannot be {dataset!r}. Choose humaneval or mbpp.")
    return f"{dataset}+"


def data_file(dataset: str, mini: bool, noextreme: bool, version: str) -> Path:
    suite = suite_name(dataset)
    if mini and noextreme:
        raise InputError("--mini and --noextreme are different files. Choose one.")
    known = version in evalplus.VARIANTS[suite]
    # EvalPlus ignores the version of HumanEval+, so scripts pass it anything.
    variant = version if known or (dataset == "mbpp" and version != "default") else None
    if mini or noextreme:
        if variant not in (None, next(iter(evalplus.VARIANTS[suite]))):
            raise InputError(
                f"{version} has no mini or noextreme form here. Drop one of the flags."
            )
        variant = "mini" if mini else "noextreme"
    override = os.environ.get(f"{dataset.upper()}_OVERRIDE_PATH")
    return evalplus.data_file(suite, SuiteOptions(data=override, variant=variant))


def file_hash(path: Path) -> str:
    content = path.read_bytes()
    content = gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content
    return hashlib.md5(content, usedforsecurity=False).hexdigest()
