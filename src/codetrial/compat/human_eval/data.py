"""Stands in for `human_eval.data`."""

import gzip
import json
import os
from collections.abc import Iterable, Iterator
from typing import Any

from codetrial.core.rows import read_rows
from codetrial.suites import humaneval
from codetrial.suites.datasets import locate


def __getattr__(name: str) -> str:
    # The file is fetched when its path is first asked for, and not on import.
    if name == "HUMAN_EVAL":
        return str(locate(humaneval.PIN))
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def read_problems(evalset_file: str | None = None) -> dict[str, dict[str, Any]]:
    path = evalset_file or str(locate(humaneval.PIN))
    return {problem["task_id"]: problem for problem in stream_jsonl(path)}


def stream_jsonl(filename: str) -> Iterator[dict[str, Any]]:
    if os.path.isfile(filename) and not os.path.getsize(filename):
        return iter(())
    return (row.fields for row in read_rows(filename))


def write_jsonl(filename: str, data: Iterable[dict[str, Any]], append: bool = False) -> None:
    path = os.path.expanduser(filename)
    opener: Any = gzip.open if path.endswith(".gz") else open
    with opener(path, "ab" if append else "wb") as file:
        file.writelines(f"{json.dumps(row)}\n".encode() for row in data)
