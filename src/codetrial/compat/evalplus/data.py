"""Stands in for `evalplus.data`."""

import gzip
import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from codetrial.compat.human_eval import data as human_eval
from codetrial.compat.human_eval.data import stream_jsonl
from codetrial.core.errors import InputError
from codetrial.core.samples import read_samples
from codetrial.core.tasks import SuiteOptions
from codetrial.suites import evalplus, evalplus_quirks

__all__ = [
    "get_human_eval_plus", "get_human_eval_plus_hash", "get_mbpp_plus", "get_mbpp_plus_hash",
    "load_solutions", "stream_jsonl", "write_directory", "write_jsonl",
]  # fmt: skip
Problems = dict[str, dict[str, Any]]


def get_human_eval_plus(
    err_incomplete: bool = True,
    mini: bool = False,
    noextreme: bool = False,
    version: str = "default",
) -> Problems:
    return human_eval.read_problems(str(data_file("humaneval", mini, noextreme, version)))


def get_mbpp_plus(
    err_incomplete: bool = True,
    mini: bool = False,
    noextreme: bool = False,
    version: str = "default",
) -> Problems:
    problems = human_eval.read_problems(str(data_file("mbpp", mini, noextreme, version)))
    for task_id, problem in problems.items():
        # Our own source, and nothing from the file.
        scope: dict[str, Any] = {"prepare": list}
        exec(evalplus_quirks.preparation(task_id), scope)
        for field in ("base_input", "plus_input"):
            problem[field] = [list(scope["prepare"](given)) for given in problem[field]]
    return problems


def get_human_eval_plus_hash(
    mini: bool = False, noextreme: bool = False, version: str = "default"
) -> str:
    return file_hash(data_file("humaneval", mini, noextreme, version))


def get_mbpp_plus_hash(
    mini: bool = False, noextreme: bool = False, version: str = "default"
) -> str:
    return file_hash(data_file("mbpp", mini, noextreme, version))


def write_jsonl(
    filename: str, data: Iterable[dict[str, Any]], append: bool = False, drop_builtin: bool = True
) -> None:
    rows = (
        {k: v for k, v in row.items() if not (drop_builtin and k.startswith("_"))} for row in data
    )
    human_eval.write_jsonl(filename, rows, append)


def load_solutions(sample_path: str | os.PathLike[str]) -> Iterator[dict[str, Any]]:
    in_folder = os.path.isdir(sample_path)
    for sample in read_samples(os.fspath(sample_path)):
        named = {"task_id": sample.task_id.replace("_", "/")} if in_folder else {}
        yield sample.fields | named | {"_identifier": f"{sample.task_id} ({sample.where})"}


def write_directory(directory: str | os.PathLike[str], data: Iterable[dict[str, Any]]) -> None:
    counts: dict[str, int] = {}
    for sample in data:
        name = str(sample["task_id"]).replace("/", "_")
        if name in ("", ".", ".."):
            raise InputError(f"{sample['task_id']!r} cannot name a folder. Correct the task_id.")
        counts[name] = counts.get(name, -1) + 1
        path = Path(directory, name, f"{counts[name]}.py")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(sample["solution"], encoding="utf-8")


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
