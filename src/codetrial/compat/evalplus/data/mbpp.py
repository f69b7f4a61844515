"""Stands in for `evalplus.data.mbpp`."""

from typing import Any

from codetrial.compat.evalplus.data._files import Problems, data_file, file_hash
from codetrial.compat.human_eval.data import read_problems
from codetrial.suites import evalplus_quirks


def get_mbpp_plus(
    err_incomplete: bool = True,
    mini: bool = False,
    noextreme: bool = False,
    version: str = "default",
) -> Problems:
    problems = read_problems(str(data_file("mbpp", mini, noextreme, version)))
    for task_id, problem in problems.items():
        for field in ("base_input", "plus_input"):
            problem[field] = mbpp_deserialize_inputs(task_id, problem[field])
    return problems


def get_mbpp_plus_hash(
    mini: bool = False, noextreme: bool = False, version: str = "default"
) -> str:
    return file_hash(data_file("mbpp", mini, noextreme, version))


def mbpp_deserialize_inputs(task_id: str, inputs: list[Any]) -> list[Any]:
    """From JSON's types to the tuples, sets and complex numbers that the task takes."""
    # Our own source, and nothing from the file.
    scope: dict[str, Any] = {"prepare": list}
    exec(evalplus_quirks.preparation(task_id), scope)
    return [list(scope["prepare"](given)) for given in inputs]


def mbpp_serialize_inputs(task_id: str, inputs: list[Any]) -> list[Any]:
    """Back again, for the tasks whose arguments `json` cannot write."""
    if task_id == "Mbpp/115":
        return [[list(map(list, sets))] for (sets,) in inputs]
    if task_id in ("Mbpp/124", "Mbpp/252"):
        return [list(map(str, given)) for given in inputs]
    return inputs
