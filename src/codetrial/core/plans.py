"""All that a run sets out to do. It is stored, so that resuming needs nothing else."""

from typing import Literal

from codetrial.core.chat import Endpoint, Settings
from codetrial.core.records import Record


class TaskEntry(Record, array_like=True):
    id: str
    hash: str
    family: str
    origin: str = ""
    """Set for a changed prompt, which is no task of its own in any figure."""
    language: str = "python"


class SuiteEntry(Record):
    name: str
    version: str
    tasks: tuple[TaskEntry, ...]
    size: int
    """Of the whole suite. With fewer tasks than this, the run is of a subset."""
    notes: tuple[str, ...] = ()
    left_out: dict[str, str] = {}


class Agent(Record):
    """The limits hold for each turn of each attempt."""

    max_steps: int = 50
    max_seconds: float = 1800.0
    max_cost: float | None = None
    tool_calls: Literal["native", "text"] = "native"
    command: str = ""
    """An outside agent's command line. The rest is what the user has granted it."""
    allow_network: bool = False
    allow_env: tuple[str, ...] = ()
    """Names only: a value is never stored."""
    allow_read: tuple[str, ...] = ()
    """Its own installation too."""


class Condition(Record):
    """One way of getting answers. Results are reported for each."""

    model: str
    endpoint: Endpoint | None = None
    strategy: str = "direct"
    turns: Literal["multi-turn", "single-turn"] = "multi-turn"
    settings: Settings = Settings()
    tools: Literal["none", "python"] = "none"
    prompts: dict[str, str] = {}
    """The text of each prompt template that the strategy uses."""
    earlier: Literal["own", "reference"] = "own"
    """Whose answers to the earlier turns each turn builds on."""
    agent: Agent | None = None

    @property
    def command(self) -> str:
        return self.agent.command if self.agent else ""

    @property
    def is_asked(self) -> bool:
        """Whether a model or an outside agent gets a prompt."""
        return bool(self.endpoint or self.command)


class Grading(Record):
    graders: tuple[str, ...] = ()
    """Besides `tests`."""
    cpu_seconds: float | None = None
    memory_bytes: int | None = None
    """These two replace the tasks' own limits."""
    extent: Literal["verdict", "every-check", "every-input"] = "verdict"
    """How far to go once the verdict is known."""
    seed: int = 0


class Plan(Record):
    kind: Literal["run", "score", "rescore"]
    suites: tuple[SuiteEntry, ...]
    conditions: tuple[Condition, ...]
    attempts: int
    samples: int = 1
    ks: tuple[int, ...] = ()
    grading: Grading = Grading()
    sandbox: str | None = None
    cluster: str | None = None
    workers: int | None = None
    concurrency: int = 8
    cache: bool = True
    budget_usd: float | None = None
    out: str | None = None
    parent: str | None = None
    unanswered_in: str | None = None
    """For a rescore: the run that had yet to get some of the answers."""
    command: tuple[str, ...] = ()


class Run(Record):
    id: str
    created: str
    plan: Plan
    sandbox: str
    toolchain: str
    release: str

    @property
    def how_to_finish(self) -> str:
        if source := self.plan.unanswered_in:
            return f"To finish: codetrial run --resume {source} && codetrial rescore {source}"
        return f"To finish: codetrial run --resume {self.id}"
