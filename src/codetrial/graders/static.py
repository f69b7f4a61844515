"""`security` and `quality`: what static analysis finds in the code that a model wrote."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from msgspec.structs import replace

from codetrial.core.attempts import Grade
from codetrial.core.findings import Finding
from codetrial.core.records import content_hash
from codetrial.core.tasks import Task
from codetrial.core.text import unix_newlines
from codetrial.graders.analysis.analyse import analyse
from codetrial.graders.analysis.notes import FAILED, RANK
from codetrial.graders.analysis.options import AnalysisOptions, Benchmark, Group
from codetrial.graders.analysis.results import ASPECTS, Measures
from codetrial.graders.analysis.versions import by_path, introduced
from codetrial.graders.base import Submission, Workshop
from codetrial.languages.python.programs import PACKAGES

_IMPORT = re.compile(r"(?m)^[ \t]*(?:import|from)[ \t]+(\w+)")
_GROUPS: tuple[Group, ...] = ("security", "quality")


class _Written(NamedTuple):
    """About the files that an answer wrote or changed."""

    findings: list[Finding]
    measures: list[Measures]


# Both graders get the same batches, and one pass over the files serves the two.
_for_the_other: dict[tuple[Group, str], list[_Written | None]] = {}


class _Static:
    group: Group

    def __init__(self) -> None:
        # Refuses a missing analyser now, before any model is paid.
        analyse({}, AnalysisOptions(groups=(self.group,)))

    def grade(self, submissions: Sequence[Submission], workshop: Workshop) -> list[Grade]:
        if any(each.task.brief.source for each in submissions):
            from codetrial.graders.repository.files import as_changed_files

            submissions = [as_changed_files(each, workshop) for each in submissions]
        key = content_hash([(each.task.id, each.task.brief, each.answer) for each in submissions])
        found = _for_the_other.pop((self.group, key), None)
        if found is None:
            chosen = workshop.grading.graders
            later = chosen[chosen.index(self.group) + 1 :] if self.group in chosen else ()
            others = [group for group in _GROUPS if group in later]
            shared = _analyse_for_each(submissions, (self.group, *others))
            found = shared[self.group]
            _for_the_other.update({(group, key): shared[group] for group in others})
        nothing = Grade(detail="not analysed: the answer holds no Python")
        return [nothing if written is None else self._judge(written) for written in found]

    def _judge(self, written: _Written) -> Grade:
        raise NotImplementedError


class Security(_Static):
    group = "security"

    def _judge(self, written: _Written) -> Grade:
        if any(finding.rule == "syntax-error" for finding in written.findings):
            # To call it clean would reward a model for code that cannot run.
            return Grade(detail="not analysed: the answer does not parse")
        found = [f for f in written.findings if f.dimension == "security" or f.aspect == "syntax"]
        counts = Counter(finding.severity for finding in found if finding.dimension == "security")
        return Grade(
            scores={"security_clean": float(all(finding.severity == "low" for finding in found))},
            measures={f"security_{severity}": counts[severity] for severity in reversed(RANK)},
            findings=tuple(found),
            detail=_tally(found),
        )


class Quality(_Static):
    group = "quality"

    def _judge(self, written: _Written) -> Grade:
        found = tuple(finding for finding in written.findings if finding.dimension == "quality")
        counts = Counter(finding.aspect for finding in found)
        scores = {"quality_parses": float(not counts["syntax"])}
        measures: dict[str, float] = {}
        if not counts["syntax"]:
            for aspect in (aspect for aspect in ASPECTS if aspect != "syntax"):
                name = f"quality_{aspect.replace('-', '_')}"
                scores[f"{name}_clean"] = float(not counts[aspect])
                measures[f"{name}_findings"] = counts[aspect]
            if written.measures:
                measures["cyclomatic_complexity"] = max(m.complexity for m in written.measures)
                measures["maintainability_index"] = min(m.maintainability for m in written.measures)
        return Grade(scores=scores, measures=measures, findings=found, detail=_tally(found))


def _tally(findings: Iterable[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    return ", ".join(f"{counts[name]} {name}" for name in reversed(RANK) if counts[name])


def _analyse_for_each(
    submissions: Sequence[Submission], groups: tuple[Group, ...]
) -> dict[Group, list[_Written | None]]:
    """An analyser that fails for one group must not change the other's grade."""
    together = _analyse(submissions, groups)
    found = {group: list(together) for group in groups}
    spoilt = [
        place
        for place, written in enumerate(together)
        if written and any(finding.rule == FAILED for finding in written.findings)
    ]
    for group in groups if spoilt and len(groups) > 1 else ():
        alone = _analyse([submissions[place] for place in spoilt], (group,))
        for place, written in zip(spoilt, alone, strict=True):
            found[group][place] = written
    return found


def _analyse(submissions: Sequence[Submission], groups: tuple[Group, ...]) -> list[_Written | None]:
    sources: dict[str, str] = {}
    known: dict[str, tuple[str, ...]] = {}
    names = [_changed(each) for each in submissions]
    for number, each in enumerate(submissions):
        modules = _known_modules(each)
        for name in names[number]:
            versions = {"new": each.answer.tree[name], "old": _starting_code(each.task, name)}
            for age, text in versions.items():
                sources[f"{age}/{number}/{name}"] = unix_newlines(text)
                known[f"{age}/{number}/{name}"] = modules
    mode = Benchmark(packages=PACKAGES, own_modules=known)
    analysis = analyse(sources, AnalysisOptions(groups=groups, mode=mode))
    found = by_path(analysis.findings)

    def written(number: int) -> _Written:
        result = _Written([], [])
        for name in names[number]:
            old, new = (f"{age}/{number}/{name}" for age in ("old", "new"))
            added = introduced(found[new], found[old], sources, sources)
            result.findings.extend(replace(finding, path=name) for finding in added)
            result.measures.extend(filter(None, [analysis.measures.get(new)]))
        return result

    return [written(number) if changed else None for number, changed in enumerate(names)]


def _changed(submission: Submission) -> list[str]:
    brief = submission.task.brief
    return [
        name
        for name, text in submission.answer.tree.items()
        if brief.language == "python"
        and name.endswith(".py")
        and (name == brief.answer_file or text != brief.files.get(name))
    ]


def _starting_code(task: Task, name: str) -> str:
    text = task.unchanged.get(name, "").rstrip()
    last = text.rpartition("\n")[2]
    # A stub may end where its function's body is to begin, and must parse to be analysed.
    if last.endswith(":") and not last.lstrip().startswith("#"):
        text += f"\n{last[: len(last) - len(last.lstrip())]}    ..."
    return f"{text}\n"


def _known_modules(submission: Submission) -> tuple[str, ...]:
    """The answer's own, and those that the task itself imports."""
    task = submission.task
    own = (PurePosixPath(name) for name in submission.answer.tree)
    given = "\n".join([*task.unchanged.values(), *task.reference.values()])
    parts = {part for path in own for part in path.with_suffix("").parts}
    return tuple(parts.union(_IMPORT.findall(given)))
