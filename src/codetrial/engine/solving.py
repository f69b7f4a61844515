"""Gets one attempt's answer: a strategy for each turn, under a turn protocol."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import msgspec

from codetrial.core.attempts import Answer, Exchange, Grade
from codetrial.core.chat import Message, Reply, Request, Usage
from codetrial.core.errors import ModelError, SandboxError
from codetrial.core.plans import Condition
from codetrial.core.records import Tree
from codetrial.core.tasks import Brief, Step, Task, merge_briefs
from codetrial.engine.replies import Replies
from codetrial.graders.base import Workshop
from codetrial.graders.tests import grade_checks
from codetrial.store.store import Store
from codetrial.strategies.base import open_strategy


@dataclass(kw_only=True)
class Transcript:
    """What one attempt has said and spent."""

    exchanges: list[Exchange] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)

    @property
    def usage(self) -> Usage | None:
        counts = [msgspec.structs.astuple(reply.usage) for reply in self.replies if reply.usage]
        totals = zip(Usage.__struct_fields__, map(sum, zip(*counts, strict=True)), strict=False)
        return Usage(**dict(totals)) if counts else None

    @property
    def cost_usd(self) -> float | None:
        costs = [reply.cost_usd for reply in self.replies if reply.cost_usd is not None]
        return sum(costs) if costs and len(costs) == len(self.replies) else None


@dataclass(frozen=True, kw_only=True)
class Solver:
    store: Store
    replies: Replies
    workshop: Workshop

    def solve(self, task: Task, condition: Condition, sample: int) -> tuple[Answer, Transcript]:
        transcript = Transcript()
        briefs = [step.brief for step in task.steps]
        if condition.turns == "single-turn":
            briefs = [task.merged]
        if condition.endpoint is None:
            return _without_a_model(task, condition.model, len(briefs)), transcript
        strategy = open_strategy(condition.strategy)
        trees: list[Tree] = []
        answer = Answer()
        for number, brief in enumerate(briefs):
            brief = _following(briefs[:number], brief, trees[-1]) if trees else brief
            # The desk gets a task of its own, so that it holds nothing hidden.
            public = Task(id=task.id, steps=(Step(brief=brief),), limits=task.limits)
            desk = _Desk(self, public, condition, sample, number, transcript)
            try:
                answer = strategy.solve(brief, desk)
            except (ModelError, SandboxError) as error:
                return Answer(status="error", detail=str(error)), transcript
            # A turn that gave no code leaves the files as they were, and the next turn goes on.
            trees.append(brief.files if answer.status else answer.tree)
        return msgspec.structs.replace(answer, trees=tuple(trees)), transcript


@dataclass(frozen=True)
class _Desk:
    _solver: Solver
    _task: Task
    _condition: Condition
    _sample: int
    _step: int
    _transcript: Transcript

    @property
    def is_base_model(self) -> bool:
        from codetrial.models.registry import is_base_model

        return self._condition.endpoint is not None and is_base_model(self._condition.endpoint)

    @property
    def prompts(self) -> Mapping[str, str]:
        return self._condition.prompts

    def ask(self, messages: Sequence[Message], stop: Sequence[str] = ()) -> Reply:
        settings, store = self._condition.settings, self._solver.store
        request = Request(
            messages=tuple(messages), settings=settings, stop=tuple(stop), sample=self._sample
        )
        reply = self._solver.replies.ask(self._condition.model, request)
        with store.together():
            exchange = Exchange(request=store.put(request), reply=store.put(reply), step=self._step)
        self._transcript.exchanges.append(exchange)
        self._transcript.replies.append(reply)
        return reply

    def run_examples(self, tree: Tree) -> Grade:
        grade = grade_checks(self._task, self._task.brief.examples, tree, self._solver.workshop)
        if grade.status == "error":
            raise SandboxError(grade.detail)
        return grade


def _without_a_model(task: Task, model: str, turns: int) -> Answer:
    if model == "reference":
        return Answer(trees=tuple(step.reference for step in task.steps[-turns:]))
    return Answer(trees=(task.unchanged,) * turns)


def _following(earlier: Sequence[Brief], brief: Brief, tree: Tree) -> Brief:
    """Each turn is a new request, so it repeats what was asked before, beside the model's code."""
    before = merge_briefs(earlier)
    prompt = f"You were asked this before:\n\n{before.prompt}\n\nNow:\n\n{brief.prompt}"
    return msgspec.structs.replace(
        merge_briefs([*earlier, brief]), prompt=prompt, files=tree | brief.files
    )
