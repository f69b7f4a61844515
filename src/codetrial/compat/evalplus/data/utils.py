"""Stands in for `evalplus.data.utils`."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from codetrial.compat.human_eval import data as human_eval
from codetrial.compat.human_eval.data import stream_jsonl
from codetrial.core.errors import InputError
from codetrial.core.samples import read_samples

__all__ = ["load_solutions", "stream_jsonl", "write_directory", "write_jsonl"]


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
