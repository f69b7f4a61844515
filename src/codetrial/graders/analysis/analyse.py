"""Analyses a batch of Python files without running any of them."""

import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Literal, TypeAlias, TypeVar

import msgspec

from codetrial.core.findings import Finding
from codetrial.core.text import unix_newlines
from codetrial.graders.analysis import merging, mypy_rules, notes, processes, ruff_rules, worker
from codetrial.graders.analysis.dependencies import Dependencies
from codetrial.graders.analysis.options import AnalysisOptions, Project
from codetrial.graders.analysis.processes import AnalyserFailed, in_batches
from codetrial.graders.analysis.results import Analysis, Inspection, Prepared

_Result = TypeVar("_Result", Prepared, Inspection)
_Reports: TypeAlias = dict[int, list[Finding] | AnalyserFailed]
_PARSER = "Python's parser"
_CHECKS = "The syntax-tree checks"


def analyse(sources: Mapping[str, str], options: AnalysisOptions) -> Analysis:
    """Raises InputError for a missing analyser or project, and never for a file's content."""
    processes.require(*_analysers(options))
    paths = list(sources)
    dependencies = Dependencies(options, paths)
    texts = [_normalised(sources[path]) for path in paths]
    # Many answers to one task are the same, and an answer's path plays no part.
    first: dict[object, int] = {}
    keys = paths if isinstance(options.mode, Project) else texts
    originals = [first.setdefault(key, file) for file, key in enumerate(keys)]
    results = _run_all({file: texts[file] for file in first.values()}, paths, options)
    findings: list[Finding] = []
    measures = {}
    for path, original in zip(paths, originals, strict=True):
        inspection = results[original]
        said = [
            *inspection.findings,
            *dependencies.of_file(path, texts[original], inspection.imports),
        ]
        for finding in merging.merge(said, inspection):
            if finding.dimension in options.groups or finding.aspect == "syntax":
                findings.append(msgspec.structs.replace(finding, path=path))
        if inspection.measures is not None:
            measures[path] = inspection.measures
    findings += dependencies.of_manifests()
    findings.sort(key=lambda finding: (finding.path, finding.line, finding.rule, finding.message))
    return Analysis(findings=tuple(findings), measures=measures)


def _analysers(options: AnalysisOptions) -> list[str]:
    needs = {
        "security": ["bandit", "ruff"],
        "quality": ["ruff", "mypy", "radon"],
        "policy": ["radon"] if options.policy.max_complexity else [],
    }
    return sorted({name for group in options.groups for name in needs[group]})


def _normalised(text: str) -> str:
    return unix_newlines(text.removeprefix("\ufeff")).encode(errors="replace").decode()


def _run_all(
    texts: dict[int, str], paths: Sequence[str], options: AnalysisOptions
) -> dict[int, Inspection]:
    results: dict[int, Inspection] = {}
    copies: dict[int, str] = {}
    prepare = partial(_in_worker, Prepared, texts, options)
    for file, prepared in in_batches(list(texts), prepare, _PARSER).items():
        if isinstance(prepared, AnalyserFailed):
            results[file] = Inspection(findings=(notes.failure(_PARSER, str(prepared)),))
        elif prepared.error is not None:
            results[file] = Inspection(findings=(prepared.error,))
        else:
            copies[file] = prepared.text
    files = sorted(copies)
    with ThreadPoolExecutor() as pool:
        reports = {
            name: pool.submit(
                in_batches, files, partial(tool, texts=copies, paths=paths, options=options), name
            )
            for name, tool in _tools(options).items()
        }
        inspect = partial(_in_worker, Inspection, texts, options)
        for file, inspection in in_batches(files, inspect, _CHECKS).items():
            if isinstance(inspection, AnalyserFailed):
                inspection = Inspection(findings=(notes.failure(_CHECKS, str(inspection)),))
            findings = (*inspection.findings, *_reported(file, reports))
            results[file] = msgspec.structs.replace(inspection, findings=findings)
    return results


def _tools(options: AnalysisOptions) -> dict[str, Callable[..., dict[int, list[Finding]]]]:
    if "quality" in options.groups:
        return {"Mypy": mypy_rules.check, "Ruff": ruff_rules.check}
    return {"Ruff": ruff_rules.check} if "security" in options.groups else {}


def _reported(file: int, reports: Mapping[str, Future[_Reports]]) -> Iterator[Finding]:
    for name, future in reports.items():
        report = future.result()[file]
        yield from [notes.failure(name, str(report))] if isinstance(report, Exception) else report


def _in_worker(
    kind: type[_Result], texts: Mapping[int, str], options: AnalysisOptions, files: Sequence[int]
) -> dict[int, _Result]:
    stage: Literal["prepare", "inspect"] = "prepare" if kind is Prepared else "inspect"
    job = worker.Job(
        stage=stage,
        texts={file: texts[file] for file in files},
        groups=options.groups,
        policy=options.policy,
        honour_comments=isinstance(options.mode, Project),
    )
    seconds = processes.allowance(options.cpu_seconds, list(job.texts.values()), 20_000)
    with tempfile.TemporaryDirectory(prefix="codetrial-analysis-") as scratch:
        request = msgspec.msgpack.encode(job)
        done = processes.run(worker.__name__, [], Path(scratch), seconds, stdin=request)
    if done.returncode:
        raise AnalyserFailed(processes.last_words(done))
    return {
        file: msgspec.convert(row, kind)
        for file, row in msgspec.msgpack.decode(done.stdout).items()
    }
