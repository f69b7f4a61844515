"""HumanEval+ and MBPP+, by Jiawei Liu and colleagues (2023)."""

import json
from pathlib import Path
from typing import Any

import msgspec

from codetrial.core.checks import Cases
from codetrial.core.limits import Limits
from codetrial.core.records import Record
from codetrial.core.tasks import Brief, Step, Suite, SuiteOptions, Task
from codetrial.suites import evalplus_quirks, humaneval
from codetrial.suites.datasets import Pin, choose_variant, locate
from codetrial.suites.task_rows import read_records

LIMITS = Limits(cpu_seconds=1.0)


def _pin(repository: str, commit: str, file: str, version: str, size: int, sha256: str) -> Pin:
    url = (
        f"https://raw.githubusercontent.com/evalplus/{repository}_release/{commit}/{file}.jsonl.gz"
    )
    return Pin(name=f"{file}-{version}.jsonl.gz", size=size, sha256=sha256, urls=(url,))


# fmt: off
VARIANTS = {
    "humaneval+": {
        "v0.1.10": _pin("humanevalplus", "200defce9e34", "HumanEvalPlus", "v0.1.10", 7_714_666,
                        "42526ec0e7d5f3ee0b06d6ced98f8c8bae3d76519151bfb3d36f79010645bd7f"),
        "v0.1.9": _pin("humanevalplus", "1e9690318578", "HumanEvalPlus", "v0.1.9", 7_829_426,
                       "50d50fda1ecf4c9168d762456ae29c1d8b8b922e68c66964f7891c98d93a04b7"),
        "mini": _pin("humanevalplus", "200defce9e34", "HumanEvalPlus-Mini", "v0.1.10", 218_838,
                     "78fbba8865b20c5a979cda6e02fd72538e1762e65980af7d1a6e93c3e87e93af"),
        "noextreme": _pin("humanevalplus", "200defce9e34", "HumanEvalPlus-NoExtreme", "v0.1.10",
                          7_712_741,
                          "3c5aa88735e442f327030f7097f9443ee173419e0db2a75b1c12730415398e88"),
    },
    "mbpp+": {
        "v0.2.0": _pin("mbppplus", "64fc4195b858", "MbppPlus", "v0.2.0", 2_592_369,
                       "b54e762755248ca411b523c917fa9f93c07b5ff2966bf60b3917b853926a3dad"),
        "v0.1.0": _pin("mbppplus", "3f0efe4ee745", "MbppPlus", "v0.1.0", 2_761_786,
                       "a855b9de667baea8e2f8aa61f898767a7336872208a85222b35622545e819fe9"),
        "noextreme": _pin("mbppplus", "64fc4195b858", "MbppPlus-NoExtreme", "v0.2.0", 2_590_278,
                          "2682a29850fb17185106b2f40e72d1ebe7091b7393c576cff71b60e83c42ed33"),
    },
}
# fmt: on


class Problem(Record):
    task_id: str
    prompt: str
    entry_point: str
    canonical_solution: str
    base_input: list[list[Any]]
    plus_input: list[list[Any]] | dict[str, Any]
    """One task has an empty object in place of an empty list."""
    contract: str = ""
    atol: float = 0.0


def load_humaneval(options: SuiteOptions) -> Suite:
    return _load("humaneval+", options)


def load_mbpp(options: SuiteOptions) -> Suite:
    return _load("mbpp+", options)


def data_file(suite: str, options: SuiteOptions) -> Path:
    return locate(choose_variant(suite, VARIANTS[suite], options.variant), options.data)


def _load(suite: str, options: SuiteOptions) -> Suite:
    problems = read_records(data_file(suite, options), Problem, suite)
    return Suite(name=suite, tasks=tuple(make_task(suite, problem) for problem in problems))


def make_task(suite: str, problem: Problem) -> Task:
    reference = problem.prompt + problem.canonical_solution
    base = make_cases(suite, problem.task_id, problem.entry_point, problem.atol)
    base = msgspec.structs.replace(base, reference=reference, inputs=_as_json(problem.base_input))
    plus = msgspec.structs.replace(
        base, name="plus", needs="base", inputs=_as_json(problem.plus_input or [])
    )
    brief = _brief(suite, problem)
    step = Step(brief=brief, checks=(base, plus), reference={brief.answer_file: reference})
    return Task(id=problem.task_id, steps=(step,), limits=LIMITS, contract=problem.contract)


def make_cases(suite: str, task_id: str, function: str, tolerance: float) -> Cases:
    """With the task's quirks, and no inputs yet."""
    return Cases(
        name="base",
        function=function,
        reference="",
        inputs="[]",
        tolerance=tolerance,
        prepare=evalplus_quirks.preparation(task_id) if suite == "mbpp+" else "",
        observe=evalplus_quirks.OBSERVE[suite].get(function, ""),
        accept=evalplus_quirks.ACCEPT[suite].get(function, ""),
    )


def _as_json(inputs: object) -> str:
    text = msgspec.json.encode(inputs).decode()
    # msgspec is ten times as fast, but writes an infinity as null.
    return json.dumps(inputs) if "null" in text else text


def _brief(suite: str, problem: Problem) -> Brief:
    if suite == "humaneval+":
        return humaneval.make_brief(problem.prompt, problem.entry_point)
    return Brief(
        prompt=problem.prompt.strip().strip('"').strip(),
        stub=problem.prompt,
        entry_points=(problem.entry_point,),
        stop=('\n"""', "\nassert ", "\nprint(", "\nif __name__", "\n```"),
    )
