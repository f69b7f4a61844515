"""Does whatever a stored run still lacks. Starting and resuming are the same thing."""

import contextlib
import itertools
import queue
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from codetrial.core.attempts import Answer, Attempt, Grade
from codetrial.core.errors import StopRun, StoreError
from codetrial.core.plans import Run
from codetrial.engine.backlog import Backlog, Work
from codetrial.engine.crews import Crew, workshop_of
from codetrial.engine.lanes import Events, Lane
from codetrial.engine.observing import Progress
from codetrial.engine.replies import Replies
from codetrial.engine.solving import Solver
from codetrial.engine.task_loading import task_loader
from codetrial.graders import tests
from codetrial.store.store import Store

_COMMIT_SECONDS = 0.25
_QUEUED = 256
"""Besides those being graded: enough that no worker idles during a commit."""


class _Slot(NamedTuple):
    position: int
    suite: int
    condition: int
    task: int
    sample: int


class Execution:
    def __init__(
        self, run: Run, store: Store, replies: Replies, crew: Crew, progress: Progress
    ) -> None:
        self._run, self._plan = run, run.plan
        self._store = store
        self._replies = replies
        self._crew = crew
        self._progress = progress
        self._task = task_loader(store)
        self._solver = Solver(
            store=store, replies=replies, workshop=workshop_of(crew, run.plan.grading)
        )
        self._events: Events = queue.SimpleQueue()
        self._solving: Lane[_Slot] = Lane(self._plan.concurrency, self._solve, self._events)
        self._grading: Lane[Work] = Lane(crew.at_once, self._grade, self._events)
        self._waiting: dict[Work, list[int]] = {}
        self._graded: dict[Work, Grade] = {}
        self._unsaved: list[Callable[[], None]] = []
        self._ungraded: Iterator[tuple[Work, list[int]]] = iter(())
        self._unsolved: Iterator[_Slot] = iter(())
        self._busy = self._done = 0
        self._stopped: StopRun | None = None

    def finish(self) -> StopRun | None:
        """Returns the reason, where the models could not be asked to the end."""
        try:
            self._find_work()
            self._loop()
        except BaseException:
            with contextlib.suppress(StoreError):
                self._save()
            raise
        finally:
            self._replies.stop()
            self._solving.close()
            self._grading.close()
        self._save()
        return self._stopped

    def _find_work(self) -> None:
        backlog, answered = Backlog(), set()
        for number, outcome in self._store.outcomes(self._run):
            attempt = outcome.attempt
            if outcome.passed is not None:
                self._done += 1
            elif (
                self._plan.kind == "run"
                and self._store.get(attempt.answer, Answer).status == "error"
            ):
                continue
            else:
                backlog.add(self._work_for(attempt), number)
            if self._plan.kind == "run":
                answered.add(attempt.position)
        self._ungraded = backlog.longest_first(
            lambda name: tests.expected_seconds(self._task(name))
        )
        self._grade_more()
        if self._plan.kind == "run":
            self._unsolved = (slot for slot in self._slots() if slot.position not in answered)
            for _ in range(2 * self._plan.concurrency):
                self._solve_next()

    def _slots(self) -> Iterator[_Slot]:
        plan = self._plan
        places = (
            (number, condition, task, sample)
            for number, suite in enumerate(plan.suites)
            for condition in range(len(plan.conditions))
            for task in range(len(suite.tasks))
            for sample in range(plan.samples)
        )
        return (_Slot(position, *place) for position, place in zip(itertools.count(), places))

    def _loop(self) -> None:
        saved = time.monotonic()
        self._progress("grading", self._done, self._plan.attempts)
        while self._busy:
            with contextlib.suppress(queue.Empty):
                self._events.get(timeout=_COMMIT_SECONDS)()
                self._busy -= 1
            if time.monotonic() - saved >= _COMMIT_SECONDS or not self._busy:
                self._save()
                self._progress("grading", self._done, self._plan.attempts)
                saved = time.monotonic()

    def _save(self) -> None:
        """Grades are committed in batches: a lost one costs only the time to make it again."""
        writes, self._unsaved = self._unsaved, []
        if writes:
            with self._store.together():
                for write in writes:
                    write()

    def _work_for(self, attempt: Attempt) -> Work:
        return Work(self._plan.suites[attempt.suite].tasks[attempt.task].hash, attempt.answer)

    def _solve_next(self) -> None:
        if self._stopped is None and (slot := next(self._unsolved, None)):
            self._busy += 1
            self._solving.add(slot)

    def _solve(self, slot: _Slot) -> Callable[[], None]:
        task = self._task(self._plan.suites[slot.suite].tasks[slot.task].hash)
        try:
            answer, transcript = self._solver.solve(
                task, self._plan.conditions[slot.condition], slot.sample
            )
        except StopRun as reason:
            self._stopped = self._stopped or reason
            self._replies.stop()
            return lambda: None
        with self._store.together():
            attempt = Attempt(
                **slot._asdict(),
                answer=self._store.put(answer),
                exchanges=tuple(transcript.exchanges),
                usage=transcript.usage,
                cost_usd=transcript.cost_usd,
                latency_seconds=sum(reply.latency_seconds for reply in transcript.replies),
            )
            number = self._store.add_attempt(self._run.id, attempt)
        return lambda: self._solved(self._work_for(attempt), number)

    def _solved(self, work: Work, number: int) -> None:
        self._solve_next()
        self._queue(work, [number])

    def _grade_more(self) -> None:
        while len(self._waiting) < _QUEUED + self._crew.at_once and (
            more := next(self._ungraded, None)
        ):
            self._queue(*more)

    def _queue(self, work: Work, numbers: list[int]) -> None:
        if work in self._graded:
            self._record(numbers, self._graded[work], None)
        elif work in self._waiting:
            self._waiting[work] += numbers
        else:
            self._waiting[work] = numbers
            self._busy += 1
            self._grading.add(work)

    def _grade(self, work: Work) -> Callable[[], None]:
        task = self._task(work.task)
        here = self._crew.circumstances(task, self._plan.grading)
        key = here and work.key(here)
        if (
            key
            and self._plan.cache
            and self._plan.kind != "rescore"
            and (known := self._store.cached_grade(key))
        ):
            return lambda: self._judged(work, known, None)
        answer = self._store.get(work.answer, Answer)
        grade = self._crew.grade(work.task, task, answer, self._plan.grading)
        return lambda: self._judged(work, grade, key if tests.is_repeatable(grade) else None)

    def _judged(self, work: Work, grade: Grade, key: str | None) -> None:
        if self._plan.kind == "run":
            self._graded[work] = grade
        self._record(self._waiting.pop(work), grade, key)
        self._grade_more()

    def _record(self, numbers: list[int], grade: Grade, key: str | None) -> None:
        self._done += len(numbers)
        self._unsaved.append(lambda: self._store.add_grade(numbers, "tests", grade, key))
