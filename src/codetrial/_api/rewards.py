"""Grades batches of code on warm workers, as a reward function."""

import os
import weakref
from collections.abc import Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Literal, Self

from codetrial._api.jobs import StrPath
from codetrial.core.attempts import Status
from codetrial.core.errors import InputError, SandboxError
from codetrial.core.options import parse_options
from codetrial.core.records import Record
from codetrial.core.tasks import Task
from codetrial.engine import planning
from codetrial.engine.intake import make_answer
from codetrial.graders import tests
from codetrial.graders.base import Workshop
from codetrial.graders.proof import open_sandbox
from codetrial.sandbox.router import Router
from codetrial.strategies.prompting import describe
from codetrial.suites.choosing import TaskFinder

Pair = tuple[str | int, str]


class Verdict(Record, omit_defaults=False):
    task_id: str
    passed: bool | None
    """None where the status is `error`: the fault is ours, so the sample should teach nothing."""
    status: Status
    detail: str
    scores: dict[str, float]

    @property
    def reward(self) -> float | None:
        return None if self.passed is None else float(self.passed)


class Rewarder:
    """Make one for the whole of training. It is safe from many threads, and stores nothing.

    `code` says what the texts are: whole programs, continuations of the prompt, or chat replies.
    """

    def __init__(
        self,
        suite: StrPath,
        *,
        code: Literal["solution", "completion", "reply"] = "solution",
        data: StrPath | None = None,
        variant: str | None = None,
        workers: int | None = None,
        timeout: float | None = None,
        memory: int | None = None,
        sandbox: str | None = None,
    ) -> None:
        if code not in ("solution", "completion", "reply"):
            raise InputError(f"`code` cannot be {code!r}. Choose solution, completion or reply.")
        where = {"suite": suite, "data": data, "variant": variant}
        how = {"workers": workers, "timeout": timeout, "memory": memory, "sandbox": sandbox}
        options = parse_options(where | how)
        self._suite = planning.load_suites(options)[0]
        self._finder = TaskFinder(self._suite)
        self._code = code
        self._process = os.getpid()
        pool = open_sandbox(options.sandbox, options.workers)
        self._workshop = Workshop(
            sandbox=pool, workers=pool.size, grading=planning.make_grading(options)
        )
        self._threads = ThreadPoolExecutor(pool.size)
        self._close = weakref.finalize(self, _shut_down, self._threads, pool, self._process)

    @property
    def prompts(self) -> dict[str, str]:
        """By task id: what to put to the model, for this kind of `code`."""
        continued = self._code == "completion"
        return {t.id: (continued and t.brief.stub) or describe(t.merged) for t in self._suite.tasks}

    def grade(self, batch: Iterable[Pair]) -> list[Verdict]:
        """One verdict for each (task id, code), in order."""
        futures = self._submit(batch)
        try:
            return [future.result() for future in futures]
        finally:
            # After Ctrl-C, the next batch should not wait for the rest of this one.
            for future in futures:
                future.cancel()

    async def agrade(self, batch: Iterable[Pair]) -> list[Verdict]:
        import asyncio

        return await asyncio.gather(*map(asyncio.wrap_future, self._submit(batch)))

    def close(self) -> None:
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self.close()

    def _submit(self, batch: Iterable[Pair]) -> list[Future[Verdict]]:
        if not self._close.alive or os.getpid() != self._process:
            raise SandboxError("this Rewarder is closed, or is another process's. Make a new one.")
        work = [(self._finder.require(str(task_id)), code) for task_id, code in map(_pair, batch)]
        futures: dict[tuple[str, str], Future[Verdict]] = {}
        for task, code in work:
            if not isinstance(code, str):
                raise InputError(f"the code for {task.id} is a {type(code).__name__}, not text.")
        for task, code in work:
            if (task.id, code) not in futures:
                futures[task.id, code] = self._threads.submit(self._grade, task, code)
        return [futures[task.id, code] for task, code in work]

    def _grade(self, task: Task, code: str) -> Verdict:
        grade = tests.grade(task, make_answer(code, self._code, task.merged), self._workshop)
        status = grade.status or "error"
        passed = None if status == "error" else status == "pass"
        return Verdict(
            task_id=task.id, passed=passed, status=status, detail=grade.detail, scores=grade.scores
        )


def _pair(item: Any) -> tuple[Any, ...]:
    # Text and dicts would unpack too, into letters and keys.
    parts = () if isinstance(item, str | Mapping) or not isinstance(item, Iterable) else (*item,)
    if len(parts) != 2:
        raise InputError(f"a batch is a list of (task id, code) pairs, not of {item!r:.60}.")
    return parts


def _shut_down(threads: ThreadPoolExecutor, pool: Router, process: int) -> None:
    if os.getpid() == process:
        threads.shutdown(wait=False, cancel_futures=True)
        pool.close()
