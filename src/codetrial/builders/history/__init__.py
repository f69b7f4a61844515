"""`suite build --from history`: a task for each commit that makes some of its own tests pass."""

import datetime
import itertools
import math
from collections.abc import Iterator
from pathlib import Path

import tomli_w

from codetrial.builders.base import Draft, Dropped, Site, Unfit
from codetrial.builders.history.commits import Change, Commit, History
from codetrial.builders.history.runs import Findings, study
from codetrial.builders.history.statements import statement_for
from codetrial.core.errors import InputError, ModelError, SandboxError
from codetrial.core.folders import expanded
from codetrial.repositories.snapshots import Snapshots, cached
from codetrial.suites.folder.repository import REFERENCE, SOURCES, TESTS

_LEAST_SECONDS, _TIME_FACTOR = 60, 10


def build(site: Site) -> Iterator[Draft | Dropped]:
    history = History.at(site.options.source)
    commits = [
        commit
        for commit in history.commits()
        if commit.date >= site.options.since and commit.task_id not in site.known
    ]
    waiting, done = iter(commits), 0
    while batch := list(itertools.islice(waiting, site.workshop.workers)):
        site.progress("commits", done, len(commits))
        studied = site.workshop.map(lambda commit: _study(history, commit, site), batch)
        done += len(batch)
        for commit, found in zip(batch, studied, strict=True):
            yield found if isinstance(found, Dropped) else _draft(commit, *found, site)
    site.progress("commits", done, len(commits))


def _study(history: History, commit: Commit, site: Site) -> tuple[Change, Findings] | Dropped:
    try:
        change = history.change(commit)
        return change, study(change, site.options.python, site.options.packages, site.workshop)
    except (Unfit, InputError, SandboxError) as reason:
        return Dropped(name=commit.task_id, reason=str(reason))


def _draft(commit: Commit, change: Change, found: Findings, site: Site) -> Draft | Dropped:
    try:
        statement = statement_for(commit.message, change, site.ask)
    except (Unfit, ModelError) as reason:
        return Dropped(name=commit.task_id, reason=str(reason))

    def write(folder: Path) -> None:
        Snapshots(expanded(site.options.output) / SOURCES).put(change.before)
        settings = {
            "kind": "repository",
            "commit": commit.id,
            "date": datetime.date.fromisoformat(commit.date),
            "snapshot": cached().put(change.before),
            **site.raised_limits,
            # From the tests, and in whole minutes, so that building again gives the same task.
            "timeout": _LEAST_SECONDS * math.ceil(_TIME_FACTOR * found.seconds / _LEAST_SECONDS),
            "python": found.environment.python,
            "packages": found.environment.packages,
            "import_folders": found.source.import_folders,
            "to_fix": found.to_fix,
            "to_keep": found.to_keep,
        } | ({"generated": found.source.generated} if found.source.generated else {})
        flaky = "".join(f"# Left out as flaky: {name!r}\n" for name in found.flaky)
        texts = {
            "task.toml": flaky + tomli_w.dumps(settings),
            "prompt.md": f"{statement}\n",
            REFERENCE: change.reference_patch,
            TESTS: change.test_patch,
        }
        for name, text in texts.items():
            (folder / name).write_bytes(text.encode(errors="replace"))

    return Draft(commit.task_id, write)
