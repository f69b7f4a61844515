"""Takes in a file of samples. All of it is checked before anything runs."""

import json
import re
import struct
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from codetrial.core.attempts import Answer, Attempt
from codetrial.core.errors import InputError
from codetrial.core.records import encode
from codetrial.core.samples import Sample
from codetrial.core.tasks import Brief, Suite, Task
from codetrial.languages.names import language_named
from codetrial.languages.replies import looks_like_chat
from codetrial.store.store import Store
from codetrial.strategies.prompting import read_text_reply, with_code
from codetrial.suites.choosing import TaskFinder

_ROWS_IN_A_COMMIT = 1000
_CHAT_SHARE = 0.2
_TAKEN = struct.Struct("II16s16s")
"""A task's place, the sample's index, and the hashes of its answer and its row."""
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass
class Intake:
    tasks: list[Task] = field(default_factory=list)
    chat_like: int = 0
    _packed: bytearray = field(default_factory=bytearray)

    def __len__(self) -> int:
        return len(self._packed) // _TAKEN.size

    def add(self, task: int, sample: int, answer: str, row: str) -> None:
        self._packed += _TAKEN.pack(task, sample, bytes.fromhex(answer), bytes.fromhex(row))

    def attempts(self) -> Iterator[Attempt]:
        for position, (task, sample, answer, row) in enumerate(_TAKEN.iter_unpack(self._packed)):
            yield Attempt(
                position=position, task=task, sample=sample, answer=answer.hex(), row=row.hex()
            )

    def only(self, tasks: list[Task]) -> "Intake":
        places = {task.id: place for place, task in enumerate(tasks)}
        kept = Intake(tasks=tasks, chat_like=self.chat_like)
        for task, *rest in _TAKEN.iter_unpack(self._packed):
            if (name := self.tasks[task].id) in places:
                kept._packed += _TAKEN.pack(places[name], *rest)
        return kept

    def warnings(self) -> list[str]:
        if self.chat_like < max(1, _CHAT_SHARE * len(self)):
            return []
        return [
            f"{self.chat_like} of {len(self)} samples look like chat replies, not code. "
            "Add --extract to grade the code inside them."
        ]


def take_in(samples: Iterable[Sample], suite: Suite, store: Store, *, extract: bool) -> Intake:
    intake, finder = Intake(), TaskFinder(suite)
    places: dict[str, int] = {}
    counts: Counter[str] = Counter()
    unsaved: list[tuple[int, int, bytes, bytes]] = []

    def save() -> None:
        with store.together():
            for task, index, answer, row in unsaved:
                intake.add(task, index, store.put_bytes(answer), store.put_bytes(row))
        unsaved.clear()

    for sample in samples:
        if sample.task_id in suite.unusable:
            continue
        task = _task_of(sample, finder)
        if places.setdefault(task.id, len(places)) == len(intake.tasks):
            intake.tasks.append(task)
        if sample.kind == "patch" and not task.brief.source:
            raise InputError(f"{sample.where}: {task.id} takes code, not a patch. Check --suite.")
        as_reply = extract or sample.kind == "reply"
        intake.chat_like += not (as_reply or task.brief.source) and looks_like_chat(sample.text)
        answer = encode(make_answer(sample.text, "reply" if as_reply else sample.kind, task.merged))
        # The standard encoder keeps all that the standard decoder reads, such as NaN.
        unsaved.append(
            (
                places[task.id],
                counts[task.id],
                answer,
                json.dumps(sample.fields, default=str).encode(),
            )
        )
        counts[task.id] += 1
        if len(unsaved) == _ROWS_IN_A_COMMIT:
            save()
    save()
    if suite.unusable and not intake:
        raise InputError(f"no sample is for a task that can run here. {' '.join(suite.notes)}")
    return intake


def _task_of(sample: Sample, finder: TaskFinder) -> Task:
    """Where each language has a task of that name, the row's own `language` can tell which."""
    language = language_named(str(sample.fields.get("language")))
    task = finder.find(sample.task_id) or (language and finder.find(f"{language}/{sample.task_id}"))
    return task or finder.require(sample.task_id, f"{sample.where}: ")


def make_answer(text: str, kind: str, brief: Brief) -> Answer:
    if brief.source:
        from codetrial.repositories.diffs import answer_with
        from codetrial.repositories.edits import patch_in

        text = _LONE_SURROGATE.sub("\ufffd", text).removeprefix("\ufeff")
        return patch_in(text) if kind == "reply" else answer_with(text)
    if kind == "reply":
        return read_text_reply(_LONE_SURROGATE.sub("\ufffd", text), brief)
    if not text.isascii() and _LONE_SURROGATE.search(text):
        return Answer(status="compile_error", detail="the code holds half of a surrogate pair")
    return with_code(
        brief.stub + text if kind == "completion" else text.removeprefix("\ufeff"), brief
    )
