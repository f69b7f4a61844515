"""One check, from the paths that a person named to the report."""

import os
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from codetrial.core.check_reports import OPINION, CheckReport, FileMeasures, Placed
from codetrial.core.errors import InputError
from codetrial.core.findings import Finding
from codetrial.core.options import Options
from codetrial.core.text import read_text
from codetrial.engine.checks import baseline
from codetrial.engine.checks.changes import Change, changes_since
from codetrial.engine.checks.interpreters import choose_interpreter
from codetrial.engine.checks.project import (
    Project,
    as_text,
    common_folder,
    find_project,
    is_test,
    locate,
)
from codetrial.engine.checks.review import Reviewer
from codetrial.engine.checks.settings import Settings, load_settings
from codetrial.engine.checks.sources import SUFFIXES, read_sources
from codetrial.engine.checks.trials import Subject, Trials, run_trials
from codetrial.engine.observing import Observer
from codetrial.engine.outputs import writable
from codetrial.graders.analysis import options as analysis_options
from codetrial.graders.analysis.analyse import analyse
from codetrial.graders.analysis.notes import RANK
from codetrial.graders.analysis.versions import by_path, introduced
from codetrial.store.checks import new_check_id
from codetrial.store.store import Store

_MADE_UP = (
    "code-injection",
    "command-injection",
    "sql-injection",
    "unsafe-deserialisation",
    "hard-coded-secret",
)


class Checker:
    def __init__(self, names: Sequence[str], given: Mapping[str, Any], options: Options) -> None:
        """Refuses all that can be refused before any work."""
        self._names = tuple(map(as_text, names))
        paths = locate(names)
        self._settings = settings = load_settings(given, common_folder(paths))
        self._options = options
        self._project = find_project(paths)
        self._python = choose_interpreter(self._project.root, settings.python)
        if (sarif := given.get("sarif") or "").lower().endswith(SUFFIXES):
            raise InputError(
                f"--sarif would write over {sarif}. Give it the name of a file for its "
                "output, before the paths to check."
            )
        self._target = writable(settings.write_baseline)
        self._accepted = _accepted_so_far(settings, self._target)
        self._sources = sources = read_sources(paths, self._project, settings)
        if not (sources.paths or sources.findings or sources.excluded):
            raise InputError(
                f"there is no Python file in {', '.join(self._names)}. Hidden and git-ignored "
                "folders and virtual environments are skipped unless you name them."
            )
        self._changes: dict[str, Change] = {}
        self._chosen = set(sources.paths)
        if settings.since is not None:
            self._changes = changes_since(settings.since, self._project, sources)
            self._chosen = set(self._changes)
        self._texts = {name: text for name, text in sources.texts.items() if name in self._chosen}
        self._reviewer = None if settings.review is None else Reviewer(settings.review, options)

    def check(self, store: Store, observer: Observer) -> CheckReport:
        settings, name = self._settings, new_check_id()
        analysis = analyse(self._texts, self._analysis_options())
        unread = [
            finding
            for finding in self._sources.findings
            if finding.path in self._chosen or finding.path not in self._sources.paths
        ]
        static = [*unread, *map(_ranked, filter(_matters, analysis.findings))]
        trials = Trials()
        if self._texts and (settings.tests or settings.mutate or settings.fuzz):
            subject = Subject(
                project=self._project,
                python=self._python,
                sources=self._sources,
                texts=self._texts,
                changes=self._changes,
            )
            trials = run_trials(subject, settings, self._options, observer)
        opinions, reviewed = (
            self._reviewer.review(name, self._texts, self._changes, store, observer.progress)
            if self._reviewer
            else ([], None)
        )
        if self._target:
            self._accept([*static, *trials.findings])
        found = self._place([*self._brought_by_the_change(static), *trials.findings])
        left = baseline.unaccepted(found, self._accepted)
        gate = None if settings.fail_on == "never" else settings.fail_on
        return CheckReport(
            check=name,
            created=datetime.now(UTC).isoformat(timespec="seconds"),
            folder=as_text(Path.cwd()),
            root=as_text(self._project.repository or self._project.root),
            paths=self._names,
            since=settings.since,
            files=len(self._chosen),
            findings=tuple(
                replace(finding, path=self._shown(finding.path))
                for finding in (*left, *self._place(opinions))
            ),
            accepted=len(found) - len(left),
            fail_on=gate,
            blocking=sum(RANK[finding.severity] >= RANK[gate] for finding in left) if gate else 0,
            measures={
                self._shown(path): FileMeasures(
                    source_lines=each.source_lines,
                    complexity=each.complexity,
                    maintainability=each.maintainability,
                )
                for path, each in analysis.measures.items()
            },
            tests=trials.tests
            and replace(
                trials.tests, files={self._shown(k): v for k, v in trials.tests.files.items()}
            ),
            mutation=trials.mutation,
            fuzz=trials.fuzz,
            review=reviewed,
            sandbox=trials.sandbox,
            python=trials.python,
            notes=(*self._sources.notes, *trials.notes),
            errors=(*trials.errors, *(self._reviewer.errors if self._reviewer else ())),
        )

    def _analysis_options(self) -> analysis_options.AnalysisOptions:
        mode = analysis_options.Project(root=str(self._project.root), interpreter=self._python)
        return analysis_options.AnalysisOptions(
            groups=self._settings.grade, policy=self._settings.policy, mode=mode
        )

    def _brought_by_the_change(self, findings: list[Finding]) -> list[Finding]:
        """Those on its lines, and those that it causes elsewhere, as by deleting a guard."""
        changes = self._changes
        elsewhere = [
            f for f in findings if f.path in changes and f.line not in changes[f.path].lines
        ]
        if not elsewhere:
            return findings
        before = {name: change.before for name, change in changes.items() if change.before}
        earlier = map(_ranked, analyse(before, self._analysis_options()).findings)
        inherited, then = set(elsewhere), by_path(earlier)
        for name, now in by_path(elsewhere).items():
            inherited -= set(introduced(now, then[name], self._texts, before))
        return [finding for finding in findings if finding not in inherited]

    def _accept(self, findings: list[Finding]) -> None:
        assert self._target
        settings = self._settings
        looked_at = {*settings.grade, *["fuzz"] * settings.fuzz}
        looked_at |= {"tests"} if settings.tests or settings.mutate else set()
        looked_at |= {"mutation"} if settings.mutate else set()
        covered = self._chosen | {finding.path for finding in findings}
        self._accepted = baseline.write_baseline(
            self._target,
            self._place(findings),
            self._accepted,
            lambda entry: (
                (entry.path in covered and entry.dimension in looked_at)
                or not os.path.exists(self._project.root / entry.path)
            ),
        )
        self._sources.notes.append(f"Wrote the baseline {as_text(settings.write_baseline or '')}.")

    def _place(self, findings: Sequence[Finding]) -> list[Placed]:
        others = {finding.path for finding in findings} - set(self._sources.paths)
        texts = self._sources.texts | {name: _text_of(self._project, name) for name in others}
        named = {finding.path for finding in findings}
        ordered = sorted(findings, key=lambda f: (f.dimension == OPINION, f.path, f.line))
        return baseline.place(ordered, {name: texts.get(name, "") for name in named})

    def _shown(self, name: str) -> str:
        path = Path(as_text(self._project.root), name)
        here = Path(as_text(Path.cwd()))
        return str(path.relative_to(here) if path.is_relative_to(here) else path)


def _matters(finding: Finding) -> bool:
    """A test's parameters are its fixtures, and its branches are mostly asserts."""
    is_minor = finding.dimension == "security" or finding.aspect == "complexity"
    return not (is_minor and finding.severity == "low" and is_test(finding.path))


def _ranked(finding: Finding) -> Finding:
    """A test makes up its own commands, queries and passwords. Outside data there stays high."""
    if finding.severity == "medium" and finding.rule in _MADE_UP and is_test(finding.path):
        return replace(finding, severity="low")
    return finding


def _accepted_so_far(settings: Settings, target: str | None) -> tuple[baseline.Accepted, ...]:
    if target:
        # Reading it first keeps a mistyped name from overwriting another file.
        is_new = not os.path.isfile(target) or not os.path.getsize(target)
        return () if is_new else baseline.read_baseline(target)
    return baseline.read_baseline(settings.baseline) if settings.baseline else ()


def _text_of(project: Project, name: str) -> str:
    """Of a file that has a finding and was not among those checked: a test, or a manifest."""
    try:
        return read_text(project.root / name)
    except InputError:
        return ""
