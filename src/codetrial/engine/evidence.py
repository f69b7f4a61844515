"""One attempt in full: what was asked, what came back, and the code that was graded."""

from codetrial.core.attempts import Answer, Grade, Outcome
from codetrial.core.chains import step_score
from codetrial.core.chat import Reply, Request, Usage
from codetrial.core.plans import Run
from codetrial.core.records import Record, Tree
from codetrial.core.tasks import Task
from codetrial.engine.chain_figures import outline
from codetrial.engine.rows import original_row
from codetrial.engine.surveys import line_of
from codetrial.engine.task_loading import task_loader
from codetrial.store.store import Store


class Passage(Record, omit_defaults=False):
    role: str
    """`system`, `prompt`, `reasoning` or `reply`; or `task`, where the prompt is not known."""
    text: str


class Evidence(Record, omit_defaults=False):
    run: str
    position: int
    suite: str
    task_id: str
    family: str
    origin: str
    sample: int
    status: str
    language: str
    answer_file: str
    conversation: tuple[Passage, ...]
    files: Tree
    """Those that the answer wrote or changed. All that it has, where it changed nothing."""
    before: Tree
    """What the changed and the removed files held at the start."""
    grades: dict[str, Grade]
    usage: Usage | None
    cost_usd: float | None
    latency_seconds: float
    functions: dict[str, str]
    """For a chain: the function that each check is of."""


class Archive:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._task = task_loader(store)

    def task(self, run: Run, outcome: Outcome) -> Task:
        return self._task(run.plan.suites[outcome.attempt.suite].tasks[outcome.attempt.task].hash)

    def evidence(self, run: Run, outcome: Outcome) -> Evidence:
        attempt, task = outcome.attempt, self.task(run, outcome)
        tree, start = self._store.get(attempt.answer, Answer).tree, task.brief.files
        files = {path: text for path, text in tree.items() if start.get(path) != text}
        if not files and task.brief.answer_file in tree:
            files = {task.brief.answer_file: tree[task.brief.answer_file]}
        return Evidence(
            run=run.id,
            position=attempt.position,
            suite=run.plan.suites[attempt.suite].name,
            task_id=outcome.task_id,
            family=task.family,
            origin=task.origin,
            sample=attempt.sample,
            status=line_of(run, outcome).status,
            language=task.brief.language,
            answer_file=task.brief.answer_file,
            conversation=self._exchanged(outcome) or self._given(outcome, task, tree),
            files=files,
            before={p: text for p, text in start.items() if tree and tree.get(p) != text},
            grades=outcome.grades,
            usage=attempt.usage,
            cost_usd=attempt.cost_usd,
            latency_seconds=attempt.latency_seconds,
            functions={step_score(f["turn"] - 1): f["name"] for f in outline(task, None)},
        )

    def _exchanged(self, outcome: Outcome) -> tuple[Passage, ...]:
        """A request repeats the conversation so far, which is given only once."""
        passages: list[Passage] = []
        said: list[str] = []
        for exchange in outcome.attempt.exchanges:
            request = self._store.get(exchange.request, Request)
            reply = self._store.get(exchange.reply, Reply)
            if not passages and request.settings.system:
                passages.append(Passage(role="system", text=request.settings.system))
            texts = [message.shown for message in request.messages]
            known = len(said) if texts[: len(said)] == said else 0
            passages += [
                Passage(role="prompt" if message.role == "user" else "reply", text=message.shown)
                for message in request.messages[known:]
            ]
            passages += [Passage(role="reasoning", text=reply.reasoning)] * bool(reply.reasoning)
            passages.append(Passage(role="reply", text=reply.shown))
            said = [*texts, reply.shown]
        return tuple(passages)

    def _given(self, outcome: Outcome, task: Task, tree: Tree) -> tuple[Passage, ...]:
        """A scored sample is shown as a reply only where it is more than the code."""
        row = original_row(outcome, self._store)
        fields = (row.get(name) for name in ("solution", "completion", "reply", "model_patch"))
        text = next((field for field in fields if isinstance(field, str)), "")
        text = text.encode(errors="backslashreplace").decode()
        asked = Passage(role="task", text=task.merged.prompt)
        if not text.strip() or any(text.strip() in source for source in tree.values()):
            return (asked,)
        return asked, Passage(role="reply", text=text)
