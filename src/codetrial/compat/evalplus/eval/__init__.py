"""Stands in for `evalplus.eval`."""

import math
import os
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from codetrial.compat._shared import estimate_pass_at_k, warm_sandbox
from codetrial.compat.evalplus.data._files import suite_name
from codetrial.core.attempts import CheckResult
from codetrial.core.checks import Cases
from codetrial.core.errors import InputError, SandboxError
from codetrial.core.limits import MEBIBYTE, Limits
from codetrial.graders.cases import run_with
from codetrial.graders.checking import Trial
from codetrial.graders.expected import LargeResult, key_from_values
from codetrial.suites import evalplus

__all__ = ["FAIL", "PASS", "TIMEOUT", "estimate_pass_at_k", "untrusted_check"]
PASS, FAIL, TIMEOUT = "pass", "fail", "timeout"
_LARGEST_FACTOR = 1_000_000
_UNLIMITED_BYTES = 1 << 44


def untrusted_check(
    dataset: str,
    code: str,
    inputs: Sequence[Any],
    entry_point: str,
    expected: Sequence[Any],
    atol: float,
    ref_time: Sequence[float],
    fast_check: bool = False,
    min_time_limit: float = 1.0,
    gt_time_limit_factor: float = 4.0,
) -> tuple[str, list[int]]:
    """The status, and a 1 or 0 for each input that was tried."""
    if not len(inputs) == len(expected) == len(ref_time):
        raise InputError("inputs, expected and ref_time must be of one length.")
    check = evalplus.make_cases(suite_name(dataset), "", entry_point, float(atol))
    large = next((value for value in expected if isinstance(value, LargeResult)), None)
    check = replace(check, reference=large.reference) if large else check
    trial = Trial(
        sandbox=warm_sandbox(),
        tree={"solution.py": code},
        main_file="solution.py",
        limits=Limits(cpu_seconds=float(min_time_limit), memory_bytes=memory_bytes()),
        every_input=not fast_check,
    )
    key = key_from_values(inputs, expected, [float(seconds) for seconds in ref_time])
    result = run_with(key, trial, with_time_limits(check, gt_time_limit_factor))
    if result.status == "error":
        raise SandboxError(result.detail)
    failed, status = set(result.failed_inputs), status_of(result)
    went_on = status == PASS or (failed and not fast_check and status == FAIL)
    tried = len(inputs) if went_on else max(failed, default=-1) + 1
    return status, [int(index not in failed) for index in range(tried)]


def status_of(result: CheckResult) -> str:
    """EvalPlus calls one slow call a failure, and a dead or endless process a timeout."""
    one_call = result.failed_inputs and result.limit_hit != "cpu"
    if result.status == "crash" or (result.status == "timeout" and not one_call):
        return TIMEOUT
    return PASS if result.status == "pass" else FAIL


def with_time_limits(check: Cases, factor: float) -> Cases:
    if not 0 <= factor <= _LARGEST_FACTOR:
        raise InputError(f"gt_time_limit_factor is {factor}. Give 0 to {_LARGEST_FACTOR:,}.")
    total = _number_from("EVALPLUS_TIMEOUT_PER_TASK")
    return replace(
        check, reference_factor=float(factor), total_seconds=total if total and total > 0 else None
    )


def memory_bytes() -> int:
    chosen = _number_from("EVALPLUS_MAX_MEMORY_BYTES")
    if chosen is None:
        return Limits().memory_bytes
    return (
        _UNLIMITED_BYTES if chosen < 0 else min(max(int(chosen), 64 * MEBIBYTE), _UNLIMITED_BYTES)
    )


def _number_from(variable: str) -> float | None:
    if not (text := os.environ.get(variable)):
        return None
    try:
        if math.isfinite(float(text)):
            return float(text)
    except ValueError:
        pass
    raise InputError(f"{variable} is {text!r}. Set it to a number.")
