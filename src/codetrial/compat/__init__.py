"""Stands in for human-eval and EvalPlus: put `codetrial.compat.` before their module names.

Their functions are also here by name. Where both tools have one, this is human-eval's.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "human_eval.data": "HUMAN_EVAL read_problems stream_jsonl write_jsonl",
    "human_eval.evaluation": "estimate_pass_at_k evaluate_functional_correctness",
    "human_eval.execution": "check_correctness",
    "evalplus.data": (
        "get_human_eval_plus get_human_eval_plus_hash get_mbpp_plus get_mbpp_plus_hash "
        "load_solutions write_directory"
    ),
    "evalplus.eval": "FAIL PASS TIMEOUT untrusted_check",
    "evalplus.evaluate": "evaluate get_groundtruth",
    "evalplus.sanitize": "sanitize",
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
