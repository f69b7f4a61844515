"""All that a strategy can reach in one turn, and the record of what it said."""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import msgspec

from codetrial.core.attempts import Exchange, Grade
from codetrial.core.chat import Message, Reply, Request, Tool, Usage
from codetrial.core.errors import SandboxError
from codetrial.core.plans import Agent, Condition
from codetrial.core.records import Tree, content_hash, encode
from codetrial.core.tasks import Brief, Step, Task
from codetrial.engine.replies import Replies
from codetrial.engine.tallies import total_cost
from codetrial.graders.base import Workshop
from codetrial.graders.tests import grade_checks
from codetrial.store.store import Store
from codetrial.strategies.base import Ask, Desk
from codetrial.strategies.prompting import in_language

if TYPE_CHECKING:
    from codetrial.strategies.shell import Ran
    from codetrial.strategies.workspace import Workspace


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
        return total_cost([reply.cost_usd for reply in self.replies])


@dataclass(frozen=True, kw_only=True)
class Turn:
    """One turn of one attempt, as it deals with the model and the store."""

    store: Store
    replies: Replies
    transcript: Transcript
    condition: Condition
    task_id: str
    sample: int
    number: int

    def ask(
        self, messages: Sequence[Message], stop: Sequence[str] = (), tools: Sequence[Tool] = ()
    ) -> Reply:
        request = Request(
            messages=tuple(messages),
            settings=self.condition.settings,
            stop=tuple(stop),
            sample=self.sample,
            tools=tuple(tools),
        )
        price = self.condition.endpoint.price if self.condition.endpoint else None
        return self._keep(request, self.replies.ask(self.condition.model, request, price))

    def record(self, prompt: str, reply: Reply) -> None:
        self._keep(Request(messages=(Message(role="user", text=prompt),)), reply)

    def memo(self, public: Task, key: object, run: "Callable[[], Ran]") -> "Ran":
        """A command's result is kept as a reply is, but for this run alone."""
        from codetrial.strategies.shell import Ran

        # A condition that is read back from the store can encode otherwise, but prints the same.
        condition = repr(msgspec.structs.replace(self.condition, prompts={}))
        name = content_hash((public, condition, self.task_id, self.sample, self.number, key))
        if kept := self.store.replies.find(name, self.replies.run, own_only=True):
            return msgspec.json.decode(kept.text, type=Ran)
        ran = run()
        self.store.replies.add(name, self.replies.run, Reply(text=encode(ran).decode()))
        return ran

    def _keep(self, request: Request, reply: Reply) -> Reply:
        store = self.store
        with store.together():
            names = {"request": store.put(request), "reply": store.put(reply)}
        self.transcript.exchanges.append(Exchange(**names, step=self.number))
        self.transcript.replies.append(reply)
        return reply


@dataclass(frozen=True, kw_only=True)
class _Desk:
    is_base_model: bool
    prompts: Mapping[str, str]
    ask: Ask
    model: str
    agent: Agent | None
    _turn: Turn
    _public: Task
    _shown: Sequence[Brief]
    _workshop: Workshop

    def record(self, prompt: str, reply: Reply) -> None:
        self._turn.record(prompt, reply)

    def run_examples(self, tree: Tree) -> Grade:
        return _run_examples(self._workshop, self._public, self._shown, tree)

    def workspace(self) -> "Workspace":
        from codetrial.strategies.workspace import Workspace

        public, memo = self._public, functools.partial(self._turn.memo, self._public)
        sandbox = self._workshop.within(public).sandbox
        return Workspace(public.brief, sandbox, self._workshop.limits(public), memo)


def make_desk(turn: Turn, brief: Brief, shown: list[Brief], task: Task, workshop: Workshop) -> Desk:
    """Of the task it takes only the limits and environment, so that it holds nothing hidden."""
    from codetrial.models.registry import is_base_model

    public = Task(
        id="", steps=(Step(brief=brief),), limits=task.limits, environment=task.environment
    )
    condition = turn.condition
    prompts = in_language(condition.prompts, brief.language)
    ask: Ask = turn.ask
    if condition.tools != "none":
        from codetrial.strategies.tools import AskingWithSnippets, run_snippet

        sandbox, limits = workshop.within(public).sandbox, workshop.limits(public)
        run = functools.partial(run_snippet, sandbox, brief.files, limits)
        ask = AskingWithSnippets(ask, prompts, brief, run)
    return _Desk(
        is_base_model=condition.endpoint is not None and is_base_model(condition.endpoint),
        prompts=prompts,
        ask=ask,
        model=condition.model,
        agent=condition.agent,
        _turn=turn,
        _public=public,
        _shown=shown,
        _workshop=workshop,
    )


def _run_examples(workshop: Workshop, public: Task, shown: Sequence[Brief], tree: Tree) -> Grade:
    from codetrial.strategies.examples import one_by_one, visible_examples

    checks = visible_examples(shown)
    grade = grade_checks(public, checks, tree, workshop)
    if grade.status == "error":
        raise SandboxError(f"the visible examples cannot be run: {grade.detail}")
    if grade.status == "pass" or len(parts := one_by_one(checks)) == len(checks):
        return grade
    # The whole file has the last word, since a test may lean on another, or skip itself.
    finer = grade_checks(public, parts, tree, workshop)
    return grade if finer.status in ("pass", "error") else finer
