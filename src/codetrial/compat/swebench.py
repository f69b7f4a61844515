"""Stands in for SWE-bench's harness: grades predictions, and writes a run as its reports."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from codetrial.core.attempts import Answer, Outcome
from codetrial.core.checks import Repository
from codetrial.core.errors import InputError
from codetrial.core.folders import expanded
from codetrial.core.options import Options
from codetrial.core.plans import Run
from codetrial.core.samples import read_samples, samples_from
from codetrial.core.sources import PATCH_FILE
from codetrial.engine.outputs import write_lines
from codetrial.engine.planning import load_suites
from codetrial.engine.rows import original_row, write_rows
from codetrial.engine.session import Session
from codetrial.engine.task_loading import task_loader
from codetrial.store.store import Store
from codetrial.suites.choosing import select_tasks

_LITE = re.compile(r"(?i)([\w-]+/)?(swe[-_]?bench[-_])?lite")
_GROUPS = ("submitted", "completed", "resolved", "unresolved", "empty_patch", "error")


class _Entry(NamedTuple):
    outcome: Outcome
    check: Repository
    patch: str | None

    @property
    def groups(self) -> tuple[str, ...]:
        if self.outcome.passed is None:
            return "submitted", "error"
        if not (self.patch or "").strip() and not self.outcome.passed:
            return "submitted", "empty_patch"
        return "submitted", "completed", "resolved" if self.outcome.passed else "unresolved"


def evaluate(
    session: Session, predictions: str, dataset: str | None, split: str, options: Options
) -> str:
    """The run's id."""
    data = None if dataset is None or _LITE.fullmatch(dataset) else dataset
    if data and not expanded(data).exists():
        raise InputError(
            f"{data} is no file, and only SWE-bench Lite is known by name. Save the instances as "
            "JSON Lines, as docs/repositories.md shows, and name that file."
        )
    variant = "lite-dev" if split == "dev" else None
    options = replace(options, suite=("swebench",), data=data, variant=variant)
    (suite,) = load_suites(options)
    if options.tasks:
        suite = replace(
            suite, tasks=tuple(select_tasks([suite], options.tasks, None)[0]), others=()
        )
    if predictions == "gold":
        samples = samples_from(_row(t.id, "gold", t.reference[PATCH_FILE]) for t in suite.tasks)
    else:
        samples = read_samples(predictions)
    named = {task.id for task in suite.tasks}
    latest = {each.task_id: each for each in samples if not options.tasks or each.task_id in named}
    return session.score_samples(latest.values(), suite, options, predictions).run


def _row(instance: str, model: str, patch: str | None) -> dict[str, Any]:
    return {"instance_id": instance, "model_name_or_path": model, "model_patch": patch}


def write_reports(
    run: Run, store: Store, folder: Path, run_id: str
) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Each model's report on the run, with its path."""
    by_model = _entries(run, store)
    if not by_model:
        raise InputError(f"run {run.id} has no answer to a repository task. Name another run.")
    for model, entries in by_model.items():
        logs = folder / "logs" / "run_evaluation" / _safe(run_id) / _safe(model)
        for name, entry in entries.items():
            path = logs / _safe(name) / "report.json"
            if "completed" in entry.groups:
                _write(path, {name: _instance_report(entry)})
            else:
                _remove_stale(path)
        ids = {g: sorted(n for n, e in entries.items() if g in e.groups) for g in _GROUPS}
        report = {
            "total_instances": sum(max(suite.size, len(suite.tasks)) for suite in run.plan.suites),
            **{f"{group}_instances": len(ids[group]) for group in _GROUPS},
            **{f"{group}_ids": ids[group] for group in _GROUPS},
            "schema_version": 2,
        }
        _write(path := folder / f"{_safe(model)}.{_safe(run_id)}.json", report)
        if all(entry.outcome.attempt.row is None for entry in entries.values()):
            rows = (_row(name, model, entry.patch) for name, entry in entries.items())
            write_rows(str(path.with_suffix(".predictions.jsonl")), rows)
        yield path, report


def _entries(run: Run, store: Store) -> dict[str, dict[str, _Entry]]:
    """Of several answers to one instance the last counts, as in that harness."""
    load, names = task_loader(store), [condition.model for condition in run.plan.conditions]
    found: dict[str, dict[str, _Entry]] = {}
    for _, outcome in store.outcomes(run):
        attempt = outcome.attempt
        task = load(run.plan.suites[attempt.suite].tasks[attempt.task].hash)
        check = next((c for c in task.steps[0].checks if isinstance(c, Repository)), None)
        if check is None:
            continue
        row, model = original_row(outcome, store), names[attempt.condition]
        model += f"-{attempt.condition}" if names.count(model) > 1 else ""
        patch = row.get("model_patch", store.get(attempt.answer, Answer).tree.get(PATCH_FILE, ""))
        entries = found.setdefault(str(row.get("model_name_or_path") or model), {})
        entries[task.id] = _Entry(outcome, check, patch)
    return found


def _instance_report(entry: _Entry) -> dict[str, Any]:
    patched = entry.outcome.verdict.patched if entry.outcome.verdict else None
    report: dict[str, Any] = {
        "patch_is_None": entry.patch is None,
        "patch_exists": entry.patch is not None,
        "patch_successfully_applied": bool(patched and patched.applied),
        "resolved": bool(entry.outcome.passed),
    }
    if patched and patched.applied:
        report["tests_status"] = {
            "FAIL_TO_PASS": _parted(entry.check.to_fix, patched.unfixed),
            "PASS_TO_PASS": _parted(entry.check.to_keep, patched.broken),
            "FAIL_TO_FAIL": _parted((), ()),
            "PASS_TO_FAIL": _parted((), ()),
        }
        report["tampering"] = list(patched.tampering)
    return report


def _parted(tests: tuple[str, ...], failed: tuple[str, ...]) -> dict[str, list[str]]:
    left_out = set(failed)
    return {"success": [name for name in tests if name not in left_out], "failure": list(failed)}


def _safe(name: str) -> str:
    """A model's name comes from a file of predictions, and becomes part of a path."""
    return re.sub(r"[^\w.+@=-]|^\.", "_", name.replace("/", "__"))[:100]


def _write(path: Path, content: dict[str, Any]) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write in {path.parent}: {error.strerror}.") from None
    write_lines(str(path), [json.dumps(content, indent=4), "\n"])


def _remove_stale(path: Path) -> None:
    """An earlier run of the same name may have resolved the instance."""
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot remove the outdated {path}: {error.strerror}.") from None
