"""One sitting of a judging job: its models, its budget and its threads.

A job is named by what it sets out to do. Every reply goes through the store under that name, so
the same command again goes on where it stopped, and pays for nothing twice.
"""

import contextlib
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from msgspec.structs import replace

from codetrial.core.chat import Reply, Request, Settings
from codetrial.core.errors import InputError, ModelError, ModelRefusedSetup, SandboxError, StopRun
from codetrial.core.judgings import Ending
from codetrial.core.options import Options
from codetrial.core.plans import Condition
from codetrial.core.records import Record, content_hash
from codetrial.engine import planning
from codetrial.engine.observing import Observer
from codetrial.engine.replies import Models, Replies
from codetrial.store.store import Store

T = TypeVar("T")
R = TypeVar("R")

TO_FINISH = "What is done is kept. To finish, give the same command again."
KIND = "judging"
"""Of a sitting's entry in the journal."""


class _Entry(Record):
    results: str
    """Their content hash."""
    ending: Ending


def conditions_for(models: Sequence[str], options: Options) -> dict[str, Condition]:
    """Together, since --base-url goes to the OpenAI-compatible ones where there are any."""
    for model in set(models) & set(planning.WITHOUT_A_MODEL):
        raise InputError(f"judging needs models that can be asked, and {model} is none.")
    if len(options.temperature) > 1 or len(options.reasoning_effort) > 1:
        raise InputError("judging takes one temperature and one reasoning effort. Give just one.")
    options = planning.for_plain_requests(options, models)
    return {condition.model: condition for condition in planning.make_conditions(options)}


def judge_condition(condition: Condition, base_url: str | None) -> Condition:
    """Under a name of its own, since a judge may also be a candidate, with other settings."""
    assert condition.endpoint
    endpoint = replace(condition.endpoint, base_url=base_url or condition.endpoint.base_url)
    settings = Settings(temperature=0)
    return Condition(model=f"judge {condition.model}", endpoint=endpoint, settings=settings)


class Sitting:
    def __init__(
        self,
        work: object,
        conditions: Sequence[Condition],
        options: Options,
        store: Store,
        observer: Observer,
    ) -> None:
        """Refuses an unknown model or a missing key, before any other work."""
        self._settings = {condition.model: condition.settings for condition in conditions}
        self._job = self.id = content_hash((work, self._settings))[:10]
        if not options.cache:
            # It starts afresh each time that the job has been finished, and so can still resume.
            endings = (
                entry.read(_Entry).ending for entry in store.journal.entries(KIND, self._job)
            )
            self.id += f"-{sum(not (each.errors or each.stopped) for each in endings)}"
        self.options, self.store, self.observer = options, store, observer
        self.stopped: str | None = None
        self.errors: list[str] = []
        bare = planning.for_plain_requests(options, ())
        self._plan = planning.make_plan("run", bare, tuple(conditions), ())
        self._began = time.monotonic()
        self._open()

    def _open(self) -> None:
        self._models = Models(self._plan, self.store.paid_usd(self.id) or 0.0)
        self._replies = Replies(self.store, self.id, self._models.by_name, cache=self._plan.cache)

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        with self.store.exclusively(self.id):
            try:
                yield
            except KeyboardInterrupt:
                self.observer.warn(TO_FINISH)
                raise
            finally:
                self._replies.stop()
                self._settle()

    def reopen(self) -> None:
        """A model that has refused a setting stays stopped, and so do those on its budget."""
        self._settle()
        self._open()

    def _settle(self) -> None:
        lost_usd = self._models.lost_usd(self.store.paid_usd(self.id))
        self.store.add_sitting(self.id, time.monotonic() - self._began, lost_usd)
        self._began = time.monotonic()

    def end(self, results: object, notes: Sequence[str]) -> Ending:
        ending = Ending(
            job=self.id,
            paid_usd=self.store.paid_usd(self.id),
            errors=len(self.errors),
            first_error=next(iter(self.errors), None),
            stopped=self.stopped,
            notes=tuple(notes),
        )
        with self.store.together(durable=True):
            entry = _Entry(results=self.store.put(results), ending=ending)
            self.store.journal.append(KIND, self._job, entry)
        return ending

    def settings(self, model: str) -> Settings:
        return self._settings[model]

    def ask(self, model: str, request: Request) -> Reply:
        return self._replies.ask(model, request)

    def each(
        self, stage: str, work: Callable[[T], R], items: Sequence[T], threads: int | None = None
    ) -> list[R | None]:
        """None where we or a provider failed, or where the budget had run out."""
        results: list[R | None] = []
        errors: list[str] = []
        pool = ThreadPoolExecutor(threads or self._plan.concurrency)
        try:
            for future in [pool.submit(work, item) for item in items]:
                self.observer.progress(stage, len(results), len(items))
                results.append(None)
                try:
                    results[-1] = future.result()
                except ModelRefusedSetup:
                    # Calls under way are paid for, so their replies are waited for and kept.
                    pool.shutdown(cancel_futures=True)
                    raise
                except StopRun as reason:
                    self.stopped = self.stopped or str(reason)
                except (ModelError, SandboxError) as error:
                    errors.append(str(error))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        self.errors += errors
        return results
