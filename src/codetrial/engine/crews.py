"""Where a run's answers are graded: by workers on this machine, or on a cluster."""

import contextlib
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Protocol

from codetrial.core.attempts import Answer, Grade
from codetrial.core.environments import PLAIN
from codetrial.core.errors import SandboxError
from codetrial.core.plans import Grading, Plan
from codetrial.core.records import content_hash
from codetrial.core.tasks import Task
from codetrial.engine import own_code
from codetrial.engine.languages import Needs, prove_toolchains
from codetrial.graders import tests
from codetrial.graders.base import Workshop
from codetrial.graders.proof import open_sandbox
from codetrial.languages import views
from codetrial.languages.python import programs
from codetrial.sandbox.ceilings import ceilings_below
from codetrial.sandbox.jobs import Sandbox


class Crew(Protocol):
    @property
    def sandbox(self) -> Sandbox: ...

    @property
    def size(self) -> int:
        """How many jobs its sandbox takes at once."""

    @property
    def at_once(self) -> int:
        """How many answers to give it at once."""

    def prove(self, needs: Needs) -> str:
        """The toolchains' versions. Raises SandboxError unless each is seen to work."""

    def grade(self, name: str, task: Task, answer: Answer, grading: Grading) -> Grade:
        """`name` is the task's content hash."""

    def circumstances(self, task: Task, grading: Grading) -> str | None:
        """Names all else that a verdict depends on. None where that cannot be told."""


def workshop_of(crew: Crew, grading: Grading) -> Workshop:
    return Workshop(sandbox=crew.sandbox, workers=crew.size, grading=grading)


class LocalCrew:
    def __init__(self, sandbox: Sandbox, size: int) -> None:
        self.sandbox, self.size, self.at_once = sandbox, size, size
        self._grading: set[int] = set()
        # Now, since reading so many files on several threads at once takes four times as long.
        self._code = own_code.of_grading()

    def prove(self, needs: Needs) -> str:
        return prove_toolchains(needs, self.sandbox)

    def grade(self, name: str, task: Task, answer: Answer, grading: Grading) -> Grade:
        workshop = replace(workshop_of(self, grading), spare_workers=self._spare_workers)
        self._grading.add(thread := threading.get_ident())
        try:
            return tests.grade(task, answer, workshop)
        finally:
            self._grading.remove(thread)

    def _spare_workers(self) -> int:
        return max(self.size - len(self._grading), 0)

    def circumstances(self, task: Task, grading: Grading) -> str | None:
        # An image can change under its name, and a shell's limits with the shell.
        if self.sandbox.level == "container" or ceilings_below(grading.memory_bytes):
            return None
        try:
            installed = "" if task.environment == PLAIN else views.fingerprint(task.environment)
        except SandboxError:
            return None
        ours = (self._code, programs.fingerprint(), installed, self.sandbox.level)
        return content_hash((ours, grading.cpu_seconds, grading.memory_bytes, grading.extent))


@contextlib.contextmanager
def open_crew(plan: Plan, warn: Callable[[str], None]) -> Iterator[Crew]:
    if plan.cluster:
        from codetrial.engine.cluster.crew import open_cluster

        with open_cluster(plan, warn) as crew:
            yield crew
    else:
        for ceiling in ceilings_below(plan.grading.memory_bytes):
            warn(f"{ceiling}, and an answer that needs more will fail. Raise that limit.")
        with open_sandbox(plan.sandbox, plan.workers) as sandbox:
            yield LocalCrew(sandbox, sandbox.size)


def level_for(tasks: Iterable[Task], warn: Callable[[str], None]) -> str | None:
    """Tasks that come with an image run in it, where there is an engine that can get it."""
    if not (image := next(filter(None, (task.environment.image for task in tasks)), None)):
        return None
    from codetrial.sandbox import container

    try:
        container.engine()
    except SandboxError:
        return None
    try:
        container.interpreter_in(image)
    except SandboxError as error:
        warn(f"{error}. Going on without the tasks' images.")
        return None
    return "container"
