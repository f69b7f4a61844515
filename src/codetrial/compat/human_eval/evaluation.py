"""Stands in for `human_eval.evaluation`."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from codetrial.compat._shared import Plain, estimate_pass_at_k, only_result
from codetrial.compat.human_eval.execution import verdict_fields
from codetrial.core.options import Options, parse_options
from codetrial.core.samples import Sample, read_samples
from codetrial.engine.outputs import writable
from codetrial.engine.rows import original_row, write_rows
from codetrial.engine.session import Session
from codetrial.store.store import Store

__all__ = ["estimate_pass_at_k", "evaluate_functional_correctness"]


def evaluate_functional_correctness(
    sample_file: str,
    k: Sequence[int] = (1, 10, 100),
    n_workers: int = 4,
    timeout: float = 3.0,
    problem_file: str | None = None,
    ignore_incomplete: bool = False,
) -> dict[str, float]:
    """A subset is always scored, so `ignore_incomplete` changes nothing."""
    given = {"k": k, "workers": n_workers, "timeout": timeout, "data": problem_file}
    options = parse_options(given)
    with Store() as store:
        return evaluate_file(
            Session(store=store, observer=Plain()), os.fspath(sample_file), options
        )


def evaluate_file(session: Session, sample_file: str, options: Options) -> dict[str, float]:
    target = f"{'samples' if sample_file == '-' else sample_file.rstrip('/')}_results.jsonl"
    print("Reading samples...")
    samples = _preferring_completions(read_samples(sample_file))
    writable(target)
    print("Running test suites...", flush=True)
    summary = session.score(sample_file, replace(options, suite=("humaneval",)), samples)
    result = only_result(summary)
    if result.subset:
        session.observer.warn(result.notes[0])
    print(f"Writing results to {target}...")
    write_rows(os.path.expanduser(target), _rows(summary.run, session.store))
    names = (f"pass@{k}" for k in options.k)
    return {name: result.metrics[name].value for name in names if name in result.metrics}


def _preferring_completions(samples: Iterable[Sample]) -> Iterator[Sample]:
    for sample in samples:
        text = sample.fields.get("completion")
        yield replace(sample, kind="completion", text=text) if isinstance(text, str) else sample


def _rows(run: str, store: Store) -> Iterator[dict[str, Any]]:
    for _, outcome in store.outcomes(store.find_run(run)):
        yield original_row(outcome, store) | verdict_fields(outcome.grades["tests"])
