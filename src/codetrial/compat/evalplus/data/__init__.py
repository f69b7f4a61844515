"""Stands in for `evalplus.data`."""

from codetrial.compat.evalplus.data.humaneval import get_human_eval_plus, get_human_eval_plus_hash
from codetrial.compat.evalplus.data.mbpp import get_mbpp_plus, get_mbpp_plus_hash
from codetrial.compat.evalplus.data.utils import (
    load_solutions,
    stream_jsonl,
    write_directory,
    write_jsonl,
)

__all__ = [
    "get_human_eval_plus", "get_human_eval_plus_hash", "get_mbpp_plus", "get_mbpp_plus_hash",
    "load_solutions", "stream_jsonl", "write_directory", "write_jsonl",
]  # fmt: skip
