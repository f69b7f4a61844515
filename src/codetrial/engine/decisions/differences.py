"""What else is not the same between two runs, and the diffs of their prompts and tasks."""

import difflib
from collections.abc import Iterator, Sequence

import msgspec

from codetrial.core.plans import Agent, Condition, TaskEntry
from codetrial.core.records import Record, content_hash
from codetrial.core.tasks import Task
from codetrial.engine.decisions.sheets import Sheet, Side
from codetrial.store.store import Store

_MOST_LINES, _LONGEST_LINE = 200, 400


class Difference(Record, omit_defaults=False):
    name: str
    baseline: object
    candidate: object


class Diff(Record):
    name: str
    text: str
    """Unified, and cut to a length that a person can read."""


def axes(condition: Condition) -> dict[str, object]:
    """Every field, so that a new one is never overlooked."""
    fields = msgspec.structs.asdict(condition)
    del fields["settings"], fields["endpoint"], fields["prompts"], fields["agent"]
    for name, value in msgspec.structs.asdict(condition.agent or Agent()).items():
        fields[name] = ", ".join(value) if isinstance(value, tuple) else value
    return fields | msgspec.structs.asdict(condition.settings)


def differences(old: Side, new: Side, pairs: Sequence[tuple[Sheet, Sheet]]) -> list[Difference]:
    before = _circumstances(old, [pair[0] for pair in pairs])
    after = _circumstances(new, [pair[1] for pair in pairs])
    return [
        Difference(name=name, baseline=before[name], candidate=after[name])
        for name in before
        if before[name] != after[name]
    ]


def _circumstances(side: Side, sheets: Sequence[Sheet]) -> dict[str, object]:
    run, condition, grading = side.run, side.condition, side.run.plan.grading
    endpoint = condition.endpoint
    counts = sorted({task.samples for sheet in sheets for task in sheet.tasks.values()})
    return axes(condition) | {
        "model_version": ", ".join(side.model_versions) or None,
        "base_url": endpoint and endpoint.base_url,
        "api": endpoint and endpoint.api,
        "prompt_version": content_hash(condition.prompts)[:8] if condition.is_asked else None,
        "suite": ", ".join(sheet.suite.name for sheet in sheets),
        "language": ", ".join(sorted({t.language for sheet in sheets for t in sheet.planned})),
        "suite_version": ", ".join(sheet.suite.version for sheet in sheets),
        "samples": run.plan.samples if run.plan.kind == "run" else max(counts, default=0),
        "graders": ", ".join(sorted(grading.graders)) or None,
        "timeout_seconds": grading.cpu_seconds,
        "memory_bytes": grading.memory_bytes,
        "grading_seed": grading.seed if grading.graders else 0,
        "sandbox": run.sandbox,
        "integrity": "shared" if any(sheet.shared for sheet in sheets) else "separate",
        "toolchain": run.toolchain,
        "release": run.release,
    }


def changed_tasks(pairs: Sequence[tuple[Sheet, Sheet]]) -> Iterator[tuple[TaskEntry, TaskEntry]]:
    for old, new in pairs:
        before = {task.id: task for task in old.planned}
        for task in new.planned:
            if task.id in before and before[task.id].hash != task.hash:
                yield before[task.id], task


def diffs(
    old: Side, new: Side, pairs: Sequence[tuple[Sheet, Sheet]], store: Store
) -> Iterator[Diff]:
    def prompts(condition: Condition) -> dict[str, str]:
        return condition.prompts | {"system": condition.settings.system or ""}

    def texts(task: TaskEntry) -> dict[str, str]:
        return dict(_texts("", store.get(task.hash, Task)))

    def listing(sheet: Sheet) -> dict[str, str]:
        return {"tasks": "\n".join(sorted(task.id for task in sheet.planned))}

    if old.condition.is_asked and new.condition.is_asked:
        yield from _compared("prompt", prompts(old.condition), prompts(new.condition))
    for before, after in pairs:
        yield from _compared(after.suite.name, listing(before), listing(after))
    for was, now in changed_tasks(pairs):
        yield from _compared(now.id, texts(was), texts(now))


def _texts(path: str, value: object) -> Iterator[tuple[str, str]]:
    """Each text in a record, under its path."""
    if isinstance(value, msgspec.Struct):
        value = msgspec.structs.asdict(value)
    if isinstance(value, tuple | list):
        if all(isinstance(item, str) for item in value):
            value = "\n".join(value)
        else:
            value = dict(enumerate(value, 1))
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _texts(f"{path}/{name}".lstrip("/"), item)
    else:
        yield path, "" if value is None else str(value)


def _compared(owner: str, old: dict[str, str], new: dict[str, str]) -> Iterator[Diff]:
    for name in old | new:
        before, after = old.get(name, ""), new.get(name, "")
        if before != after:
            lines = list(difflib.unified_diff(_lines(before), _lines(after), lineterm=""))[2:]
            rest = len(lines) - _MOST_LINES
            lines = lines[:_MOST_LINES] + [f"...and {rest:,} more lines"] * (rest > 0)
            yield Diff(name=f"{owner}: {name}", text="\n".join(lines))


def _lines(text: str) -> list[str]:
    """A list of inputs is one huge line, which is folded so that its change can be found."""
    return [
        line[start : start + _LONGEST_LINE]
        for line in (text.split("\n") if text else ())
        for start in range(0, len(line) or 1, _LONGEST_LINE)
    ]
