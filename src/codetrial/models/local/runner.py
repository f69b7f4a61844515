"""Generates tokens with CTranslate2, for several threads at once.

Requests run side by side on workers that share the weights, not as one batch. A batch changes the
rounding, so a greedy reply would depend on which other prompts happened to be asked with it.
"""

import atexit
import random
import threading
import time
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar

import ctranslate2

from codetrial.core.errors import ModelError, ModelRefusedSetup, StopRun
from codetrial.core.limits import usable_cores
from codetrial.core.records import Record

_MOST_WORKERS = 4
_MOST_THREADS_A_WORKER = 4
"""Beyond these, memory bandwidth is the limit."""


class Job(Record):
    prompt: Sequence[int]
    end_tokens: Sequence[int]
    max_tokens: int
    temperature: float
    top_p: float
    seed: int | None


class Runner:
    # CTranslate2 has one seed for the whole process.
    _seed_lock: ClassVar = threading.Lock()
    _was_seeded: ClassVar = threading.Event()

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._workers = min(usable_cores(), _MOST_WORKERS)
        self._free_workers = threading.Semaphore(self._workers)
        self._load_lock = threading.Lock()
        self._generator: Any = None
        self._reason: StopRun | None = None
        _RUNNERS.add(self)

    def stop(self, reason: StopRun) -> None:
        self._reason = self._reason or reason

    def close(self) -> None:
        """Stops for good, and waits until every worker is idle."""
        self.stop(StopRun("The program is ending."))
        for _ in range(self._workers):
            self._free_workers.acquire()
        self._free_workers.release(self._workers)

    def run(self, job: Job, is_enough: Callable[[int], bool]) -> float:
        """Gives each token to `is_enough`. Returns the seconds taken, not counting the queue."""
        with self._seeded(job), self._free_workers:
            self._check_not_stopped()
            generator = self._loaded()
            started = time.monotonic()
            try:
                self._generate(generator, job, is_enough)
            except (RuntimeError, MemoryError) as error:
                raise ModelError(f"The local model failed ({error}). Resume the run.") from None
            self._check_not_stopped()
            return time.monotonic() - started

    def _generate(self, generator: Any, job: Job, is_enough: Callable[[int], bool]) -> None:
        abandoned = threading.Event()

        def on_token(step: Any) -> bool:
            return is_enough(step.token_id) or abandoned.is_set() or self._reason is not None

        sampling = {
            "sampling_topk": 0,
            "sampling_topp": job.top_p,
            "sampling_temperature": job.temperature,
        }
        [pending] = generator.generate_batch(
            [[str(token) for token in job.prompt]],
            end_token=list(job.end_tokens),
            max_length=job.max_tokens,
            include_prompt_in_result=False,
            asynchronous=True,
            callback=on_token,
            **(sampling if job.temperature > 0 else {}),
        )
        try:
            # A blocking wait inside the library would hold back Ctrl-C until the reply's end.
            while not pending.done():
                time.sleep(0.01)
        finally:
            abandoned.set()
            pending.result()

    @contextmanager
    def _seeded(self, job: Job) -> Iterator[None]:
        if job.temperature == 0 or (job.seed is None and not self._was_seeded.is_set()):
            yield
            return
        with self._seed_lock:
            self._was_seeded.set()
            # A seed cannot be unset, so once one was used, an unseeded job draws its own.
            seed = random.getrandbits(31) if job.seed is None else job.seed % 2**31
            ctranslate2.set_random_seed(seed)
            yield

    def _loaded(self) -> Any:
        """Loaded on first use, since a run whose replies are all stored never needs it."""
        with self._load_lock:
            if self._generator is None:
                threads = min(usable_cores() // self._workers, _MOST_THREADS_A_WORKER)
                try:
                    self._generator = ctranslate2.Generator(
                        str(self._folder),
                        compute_type="int8",
                        inter_threads=self._workers,
                        intra_threads=threads,
                    )
                except (RuntimeError, ValueError, MemoryError) as error:
                    raise ModelRefusedSetup(
                        f"The converted model cannot be loaded ({error}). "
                        f"Delete {self._folder} to have it converted again."
                    ) from None
            return self._generator

    def _check_not_stopped(self) -> None:
        if self._reason is not None:
            raise type(self._reason)(*self._reason.args)


_RUNNERS: weakref.WeakSet[Runner] = weakref.WeakSet()


@atexit.register
def _close_runners() -> None:
    # A worker that calls back into a Python that is shutting down aborts the process.
    for runner in list(_RUNNERS):
        runner.close()
