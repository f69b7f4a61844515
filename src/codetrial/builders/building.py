"""`suite build`: verifies a builder's drafts, and adds the sound ones to a suite's folder."""

import importlib
import itertools
import re
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import tomli_w

from codetrial.builders.base import NO_MARGIN, Builder, BuildOptions, Draft, Dropped, Site
from codetrial.core.attempts import Answer
from codetrial.core.errors import InputError, SandboxError, StopRun
from codetrial.core.folders import expanded
from codetrial.core.locks import locked
from codetrial.core.records import Record
from codetrial.core.tasks import Task
from codetrial.core.text import read_toml
from codetrial.engine.observing import Progress
from codetrial.graders import tests
from codetrial.graders.base import Workshop
from codetrial.suites.folder import load_task
from codetrial.suites.folder.files import entries_of

_ID = re.compile(r"\w[\w.+-]{0,199}")


class Kept(Record, omit_defaults=False):
    id: str
    steps: int
    date: str


class Built(Record, omit_defaults=False):
    output: str
    version: str
    tasks: int
    """In the suite now."""
    kept: tuple[Kept, ...]
    dropped: tuple[Dropped, ...]
    stopped: str | None


def build(
    options: BuildOptions, workshop: Workshop, progress: Progress, ask: Callable[[str], str] | None
) -> Built:
    builder: Builder = importlib.import_module(f"codetrial.builders.{options.kind}").build
    output = _suite_folder(options.output)
    kept: list[Kept] = []
    dropped: list[Dropped] = []
    stopped: list[str] = []
    with locked(output / ".lock"):
        known = frozenset(path.name for path in entries_of(output) if path.is_dir())
        site = Site(options=options, workshop=workshop, progress=progress, known=known, ask=ask)
        try:
            drafts = _until_stopped(_new_drafts(builder, site, dropped), stopped)
            while batch := list(itertools.islice(drafts, _room(options, kept, workshop))):
                for found in workshop.map(lambda draft: _admit(draft, output, site), batch):
                    kept.append(found) if isinstance(found, Kept) else dropped.append(found)
        finally:
            # After Ctrl-C too: a suite that has more tasks must not keep its version.
            now = {path.name for path in entries_of(output) if path.is_dir()}
            version = _version(output, options, changed=now != known)
    return Built(
        output=options.output,
        version=version,
        tasks=len(now),
        kept=tuple(kept),
        dropped=tuple(dropped),
        stopped=next(iter(stopped), None),
    )


def _room(options: BuildOptions, kept: list[Kept], workshop: Workshop) -> int:
    batch = 4 * workshop.workers
    return batch if options.limit is None else min(batch, options.limit - len(kept))


def _suite_folder(name: str) -> Path:
    output = expanded(name)
    try:
        output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make {output}: {error.strerror}. Name another folder.") from None
    entries = entries_of(output)
    is_suite = (output / "suite.toml").is_file() or all((p / "task.toml").exists() for p in entries)
    if not is_suite:
        raise InputError(f"{output} holds other files. Name a new folder, or a suite to add to.")
    return output


def _new_drafts(builder: Builder, site: Site, dropped: list[Dropped]) -> Iterator[Draft]:
    seen = {name.casefold() for name in site.known}
    for item in builder(site):
        if isinstance(item, Dropped):
            dropped.append(item)
        elif not _ID.fullmatch(item.id):
            dropped.append(Dropped(name=item.id, reason="its name cannot be a folder's"))
        elif item.id.casefold() not in seen:
            seen.add(item.id.casefold())
            yield item
        elif item.id not in site.known:
            dropped.append(Dropped(name=item.id, reason="another task has that name"))


def _until_stopped(drafts: Iterator[Draft], stopped: list[str]) -> Iterator[Draft]:
    """Those that came before a spent budget are paid for, and are still to be verified."""
    try:
        yield from drafts
    except StopRun as reason:
        stopped.append(str(reason))


def _admit(draft: Draft, output: Path, site: Site) -> Kept | Dropped:
    """It is verified as it will be read, and appears in the suite whole or not at all."""
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=output) as scratch:
        folder = Path(scratch, draft.id)
        folder.mkdir()
        try:
            draft.write(folder)
            task = load_task(folder)
            fault = _fault(task, site)
        except (InputError, SandboxError) as error:
            fault = str(error).replace(f"{scratch}/", "")
        if fault:
            return Dropped(name=draft.id, reason=fault)
        folder.rename(output / draft.id)
    return Kept(id=draft.id, steps=len(task.steps), date=task.date)


def _fault(task: Task, site: Site) -> str:
    if task.date < site.options.since:
        return f"it is not from {site.options.since} on"
    reference = Answer(trees=tuple(step.reference for step in task.steps))
    for time, workshop in (
        ("", site.workshop),
        (" the second time", site.with_margin(task.limits.cpu_seconds)),
    ):
        grade = tests.grade(task, reference, workshop)
        if time and grade.status == "timeout":
            return f"the reference {NO_MARGIN}: {grade.detail}"
        failed = [check for check in grade.checks if check.status != "pass"]
        if grade.status != "pass" or failed:
            return f"the reference fails{time}: {grade.detail or failed[0].detail}"
    unchanged = tests.grade(task, Answer(trees=(task.unchanged,)), site.workshop)
    if unchanged.status == "error":
        return unchanged.detail
    return "an answer that changes nothing passes" if unchanged.status == "pass" else ""


def _version(output: Path, options: BuildOptions, *, changed: bool) -> str:
    path = output / "suite.toml"
    source = Path(options.source).resolve().name
    table = {"version": 0, "description": f"Built from the {options.kind} of {source}."}
    table = read_toml(path) if path.exists() else table
    if changed:
        stem, number = re.findall(r"(.*?)(\d*)$", str(table.get("version", "")))[0]
        following = int(number or 0) + 1
        table["version"] = f"{stem}{following}" if stem else following
        path.write_text(tomli_w.dumps(table), encoding="utf-8")
    return str(table.get("version", ""))
