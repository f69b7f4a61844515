"""Stands in for `evalplus.evaluate`."""

from collections.abc import Container
from typing import Any

from codetrial.compat._shared import Plain, warm_sandbox
from codetrial.compat.evalplus._scoring import Arguments, evaluate_samples
from codetrial.compat.evalplus.eval import untrusted_check
from codetrial.core.checks import Cases
from codetrial.core.errors import InputError
from codetrial.core.records import without_numpy
from codetrial.engine.session import Session
from codetrial.graders.base import Workshop
from codetrial.graders.expected import results_of
from codetrial.store.store import Store

_PARTS = ("base", "plus")
_FOUND = "def observe(result):\n    return result is not None\n"


def evaluate(
    dataset: str,
    samples: str | None = None,
    base_only: bool = False,
    parallel: int | None = None,
    i_just_wanna_run: bool = False,
    test_details: bool = False,
    min_time_limit: float = 1.0,
    gt_time_limit_factor: float = 4.0,
    mini: bool = False,
    noextreme: bool = False,
    version: str = "default",
    output_file: str | None = None,
    **model_kwargs: Any,
) -> None:
    """Prints the figures and writes the result file. It always runs, whatever file is there."""
    given = {name: without_numpy(v) for name, v in locals().items() if name != "model_kwargs"}
    if model_kwargs:
        raise InputError(f"`{min(model_kwargs)}` is for asking a model, which codetrial.run does.")
    with Store() as store:
        evaluate_samples(Session(store=store, observer=Plain()), Arguments(**given))


def get_groundtruth(
    problems: dict[str, dict[str, Any]], hashcode: str, tasks_only_output_not_none: Container[str]
) -> dict[str, dict[str, list[Any]]]:
    """Runs the references in the sandbox, every time: `hashcode` is not used.

    A result of over a megabyte comes as a stand-in, which `check_correctness` accepts.
    """
    pool = warm_sandbox()

    def work_out(problem: dict[str, Any]) -> dict[str, list[Any]]:
        found: dict[str, list[Any]] = {}
        for part in _PARTS:
            check = Cases(
                function=problem["entry_point"],
                reference=problem["prompt"] + problem["canonical_solution"],
                inputs="[]",
                observe=_FOUND if problem["entry_point"] in tasks_only_output_not_none else "",
            )
            inputs = list(problem[f"{part}_input"])
            found[part], found[f"{part}_time"] = results_of(check, inputs, pool)
        return found

    results = Workshop(sandbox=pool, workers=pool.size).map(work_out, problems.values())
    return dict(zip(problems, results, strict=True))


def check_correctness(
    dataset: str,
    completion_id: int,
    problem: dict[str, Any],
    solution: str,
    expected_output: dict[str, list[Any]],
    base_only: bool = False,
    fast_check: bool = False,
    identifier: object = None,
    min_time_limit: float = 1.0,
    gt_time_limit_factor: float = 4.0,
) -> dict[str, Any]:
    result = {
        "completion_id": completion_id,
        "task_id": problem["task_id"],
        "_identifier": identifier,
        "solution": solution,
    }
    for part in _PARTS[:1] if base_only else _PARTS:
        result[part] = untrusted_check(
            dataset,
            solution,
            list(problem[f"{part}_input"]),
            problem["entry_point"],
            expected_output[part],
            problem["atol"],
            expected_output[f"{part}_time"],
            fast_check,
            min_time_limit,
            gt_time_limit_factor,
        )
    return result


if __name__ == "__main__":
    import runpy
    import sys

    sys.argv.insert(1, "evalplus")
    runpy.run_module("codetrial", run_name="__main__")
