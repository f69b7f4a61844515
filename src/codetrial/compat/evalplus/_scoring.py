"""`score`, with EvalPlus's arguments, printed figures and result file."""

import functools
import json
import os
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from msgspec.structs import replace

from codetrial.compat._shared import only_result
from codetrial.compat.evalplus.data._files import data_file, file_hash, suite_name
from codetrial.compat.evalplus.eval import memory_bytes, status_of, with_time_limits
from codetrial.core.attempts import Answer, CheckResult
from codetrial.core.checks import Cases
from codetrial.core.errors import InputError
from codetrial.core.limits import MEBIBYTE
from codetrial.core.options import parse_options
from codetrial.core.records import Record
from codetrial.core.samples import Sample, read_samples
from codetrial.core.tasks import Suite, SuiteOptions, Task
from codetrial.engine.outputs import writable, write_lines
from codetrial.engine.session import Session
from codetrial.store.store import Store
from codetrial.suites.choosing import TaskFinder
from codetrial.suites.registry import load_suite

_KS = (1, 10, 100)


class Arguments(Record):
    """In EvalPlus's order, which is that of its positional arguments. The last three are ours."""

    dataset: str
    samples: str | None = None
    base_only: bool = False
    parallel: int | None = None
    i_just_wanna_run: bool = False
    test_details: bool = False
    min_time_limit: float = 1.0
    gt_time_limit_factor: float = 4.0
    mini: bool = False
    noextreme: bool = False
    version: str = "default"
    output_file: str | None = None
    extract: bool = False
    cache: bool = True
    sandbox: str | None = None


def evaluate_samples(session: Session, given: Arguments) -> None:
    if not given.samples:
        raise InputError("name the samples with --samples. To ask a model, use `codetrial run`.")
    source = os.fspath(given.samples)
    path = data_file(given.dataset, given.mini, given.noextreme, given.version)
    suite = load_suite(suite_name(given.dataset), SuiteOptions(data=str(path)))
    suite = replace(suite, tasks=tuple(_adjusted(task, given) for task in suite.tasks))
    limits = {"timeout": given.min_time_limit, "memory": memory_bytes() // MEBIBYTE, "k": _KS}
    ours = {"extract": given.extract, "cache": given.cache, "sandbox": given.sandbox}
    options = parse_options(limits | ours | {"workers": given.parallel})
    samples = _known(read_samples(source), suite, session)
    target = writable(given.output_file or _result_file(source))
    extent = "every-input" if given.test_details else "every-check"
    summary = session.score_samples(
        samples, suite, options, source, lambda g: replace(g, extent=extent)
    )
    result = only_result(summary)
    if result.subset:
        session.observer.warn(result.notes[0])
    prefixes = {"base": ""} if given.base_only else {"base": "base_", "plus": ""}
    ks = [k for k in _KS if f"pass@{k}" in result.metrics]
    figures = {
        part: {f"pass@{k}": result.metrics[f"{prefix}pass@{k}"].value for k in ks}
        for part, prefix in prefixes.items()
    }
    content = {
        "date": datetime.now().strftime("%Y-%m-%d %H:%M"),
        "hash": file_hash(path),
        "eval": _records(summary.run, suite, session.store),
        "pass_at_k": figures,
    }
    write_lines(str(target), [json.dumps(content)])
    titles = {
        "base": f"{given.dataset} (base tests)",
        "plus": f"{given.dataset}+ (base + extra tests)",
    }
    for part, values in figures.items():
        print(titles[part], *(f"{name}:\t{value:.3f}" for name, value in values.items()), sep="\n")


def _cases(task: Task) -> list[Cases]:
    return [check for check in task.steps[0].checks if isinstance(check, Cases)]


def _adjusted(task: Task, given: Arguments) -> Task:
    checks = [with_time_limits(check, given.gt_time_limit_factor) for check in _cases(task)]
    return replace(
        task, steps=(replace(task.steps[0], checks=tuple(checks[: 1 if given.base_only else 2])),)
    )


def _known(samples: Iterable[Sample], suite: Suite, session: Session) -> Iterator[Sample]:
    """Files for an older version of the data hold tasks that it has since dropped."""
    finder, found = TaskFinder(suite), False
    unknown: dict[str, Sample] = {}
    for sample in samples:
        if finder.find(sample.task_id):
            found = True
            yield sample
        else:
            unknown.setdefault(sample.task_id, sample)
    for name, sample in unknown.items():
        if not found:
            finder.require(name, f"{sample.where}: ")
        session.observer.warn(
            f"{sample.where}: task {name[:80]!r} is not in the dataset, and is skipped."
        )


def _result_file(source: str) -> str:
    if os.path.isdir(source):
        return os.path.join(source, "eval_results.json")
    stem = "samples" if source == "-" else source.removesuffix(".gz").removesuffix(".jsonl")
    return f"{stem}_eval_results.json"


def _records(run: str, suite: Suite, store: Store) -> dict[str, list[dict[str, Any]]]:
    tasks = {task.id: task for task in suite.tasks}
    parse = functools.lru_cache(4)(json.loads)
    records: dict[str, list[dict[str, Any]]] = {}
    for _, outcome in store.outcomes(store.find_run(run)):
        task, verdict = tasks[outcome.task_id], outcome.grades["tests"]
        solution = store.get(outcome.attempt.answer, Answer).tree.get(task.brief.answer_file, "")
        record = {
            "task_id": task.id,
            "solution": solution,
            "base_status": None,
            "plus_status": None,
        }
        failures: dict[str, list[Any]] = {"base_fail_tests": [], "plus_fail_tests": []}
        results = {result.name: result for result in verdict.checks}
        for check in _cases(task):
            result = results.get(check.name) or CheckResult(name=check.name, status="fail")
            record[f"{check.name}_status"] = status_of(result)
            failures[f"{check.name}_fail_tests"] = [
                parse(check.inputs)[n] for n in result.failed_inputs
            ]
        records.setdefault(task.id, []).append({**record, **failures})
    return records
