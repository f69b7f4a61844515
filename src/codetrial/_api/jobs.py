"""`codetrial.run` and `codetrial.score`: the commands of the same names, as functions."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias, TypedDict, Unpack

from codetrial.core.options import load_options
from codetrial.core.results import Summary
from codetrial.core.samples import samples_from
from codetrial.engine.session import Session
from codetrial.store.store import Store

StrPath: TypeAlias = str | os.PathLike[str]


class _GradingOptions(TypedDict, total=False):
    data: StrPath | None
    variant: str | None
    language: str | None
    source: StrPath | None
    k: int | Sequence[int]
    grade: str | Sequence[str]
    seed: int | None
    workers: int | None
    timeout: float | None
    memory: int | None
    sandbox: str | None
    cluster: str | None
    cache: bool
    out: StrPath | None


class _RunOptions(_GradingOptions, total=False):
    tasks: str | Sequence[str]
    limit: int | None
    perturb: int
    n: int
    strategy: str | Sequence[str]
    turns: str | Sequence[str]
    tools: str | Sequence[str]
    earlier: str | Sequence[str]
    since: str | None
    temperature: float | Sequence[float]
    reasoning_effort: str | Sequence[str]
    top_p: float | None
    max_tokens: int | None
    system: str | None
    prompts: Mapping[str, str]
    base_url: str | None
    api: str | None
    concurrency: int
    retries: int
    budget: float | None
    price: tuple[float, float] | None
    max_steps: int | None
    max_seconds: float | None
    max_cost: float | None
    tool_calls: str | None
    command: str | Sequence[str]
    allow_network: bool
    allow_env: str | Sequence[str]
    allow_read: StrPath | Sequence[StrPath]


class _Quiet:
    def started(self, run: str) -> None:
        pass

    def progress(self, stage: str, done: int, total: int) -> None:
        pass

    def warn(self, text: str) -> None:
        warnings.warn(text, stacklevel=2)


def run(
    suite: StrPath | Sequence[StrPath] = "reliability",
    *,
    model: str | Sequence[str] | None = None,
    **options: Unpack[_RunOptions],
) -> Summary:
    """Asks models and grades their answers. Each option is the flag of the same name."""
    chosen = load_options({"suite": suite, "model": model, **options})
    with Store() as store:
        return Session(store=store, observer=_Quiet()).run(chosen)


def score(
    samples: StrPath | Iterable[Mapping[str, Any]],
    *,
    suite: StrPath,
    extract: bool | None = None,
    **options: Unpack[_GradingOptions],
) -> Summary:
    """Grades answers in a file or folder, or rows such as `{"task_id": ..., "solution": ...}`."""
    chosen = load_options({"suite": suite, "extract": extract, **options})
    with Store() as store:
        session = Session(store=store, observer=_Quiet())
        if isinstance(samples, str | os.PathLike):
            return session.score(os.fspath(samples), chosen)
        return session.score("samples", chosen, samples_from(samples))
