"""Results of any runs, ranked suite by suite. Every format and page starts from these."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from codetrial.core.plans import Condition, Run, SuiteEntry
from codetrial.core.results import Estimate, Result
from codetrial.engine.languages import languages_of
from codetrial.engine.listing import entry_key
from codetrial.engine.reviews import Standings
from codetrial.engine.surveys import CurvePoint, Survey
from codetrial.engine.tallies import Count
from codetrial.reports import wording
from codetrial.stats import intervals, paired

_FIRST_LOOKS = {
    "examples_pass@1": "Those that pass the visible examples, and those that pass every test.",
    "functional_pass@1": "Those that work, and those that work and are secure.",
    "base_pass@1": "Those that pass the original tests, and those that pass the added ones too.",
}


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One suite under one condition in one run."""

    survey: Survey
    number: int
    label: str
    overruled: int
    reviewed_score: Estimate | None
    """pass@1, with the reviewers' verdicts in place of those that they overruled."""

    @property
    def key(self) -> str:
        return entry_key(self.run.id, self.number)

    @property
    def run(self) -> Run:
        return self.survey.run

    @property
    def result(self) -> Result:
        return self.survey.summary.results[self.number]

    @property
    def suite(self) -> SuiteEntry:
        return self.run.plan.suites[self.number // len(self.run.plan.conditions)]

    @property
    def condition(self) -> Condition:
        return self.run.plan.conditions[self.number % len(self.run.plan.conditions)]

    @property
    def score(self) -> Estimate | None:
        return self.curve[0].any_passes if self.curve else None

    @property
    def curve(self) -> tuple[CurvePoint, ...]:
        return self.survey.curves[self.number]

    def looks_right(self, family: str | None = None) -> Estimate:
        """Over the same tasks as the score. One with no weaker check looks right when it is."""
        counts = self.survey.counts[self.number]
        return intervals.rate(
            [
                (count.passes + count.misleading) / count.samples
                for task in self.suite.tasks
                if family in (None, task.family) and (count := counts.get(task.id))
            ]
        )

    @cached_property
    def rates(self) -> dict[str, float]:
        """By the task's content hash, so that only the very same tasks are ever paired."""
        counts = self.survey.counts[self.number]
        graded = ((task.hash, counts.get(task.id)) for task in self.suite.tasks)
        return {name: count.passes / count.samples for name, count in graded if count}


@dataclass(frozen=True, kw_only=True)
class Board:
    suite: str
    entries: tuple[Entry, ...]
    """Best first."""

    @property
    def same_tasks(self) -> bool:
        return all(entry.rates.keys() == self.entries[0].rates.keys() for entry in self.entries)

    @property
    def families(self) -> list[str]:
        return sorted({name for entry in self.entries for name in entry.result.families})

    @property
    def metrics(self) -> list[str]:
        return list({name: None for entry in self.entries for name in entry.result.metrics})

    @property
    def failures(self) -> dict[str, int]:
        total = sum((Counter(entry.result.failures) for entry in self.entries), Counter[str]())
        return dict(total.most_common())

    @property
    def first_look(self) -> str | None:
        """Which answers look right here, and which are. None where the tests draw no such line."""
        return next((_FIRST_LOOKS[name] for name in _FIRST_LOOKS if name in self.metrics), None)

    @property
    def notes(self) -> list[str]:
        """One that holds for only some of the entries names them."""
        holders: dict[str, list[str]] = {}
        for entry in self.entries:
            for note in (*_gaps(entry), *entry.result.notes):
                holders.setdefault(note, []).append(entry.label)
        unlike = "These rows were not all graded on the same tasks, so their order can mislead."
        return [unlike] * (not self.same_tasks) + [
            note if len(labels) == len(self.entries) else f"{', '.join(labels)}: {note}"
            for note, labels in holders.items()
        ]

    def behind(self, entry: Entry) -> Estimate | None:
        """In pass@1, from the first entry, on the tasks that both have."""
        best = self.entries[0].rates
        differences = [rate - best[task] for task, rate in entry.rates.items() if task in best]
        # Any row could have come first, so every pair of rows counts as a comparison.
        pairs = max(math.comb(len(self.entries), 2), 1)
        return paired.of_rates(differences, pairs).difference if differences else None


def boards_of(surveys: Sequence[Survey], standings: Standings) -> list[Board]:
    places: dict[str, list[tuple[Survey, int]]] = {}
    for survey in surveys:
        for number, result in enumerate(survey.summary.results):
            places.setdefault(result.suite, []).append((survey, number))
    boards = []
    for suite, group in places.items():
        labelled = zip(group, _labels(group), strict=True)
        entries = [_entry(*place, label, standings) for place, label in labelled]
        entries.sort(key=lambda entry: -entry.score.value if entry.score else 1)
        boards.append(Board(suite=suite, entries=tuple(entries)))
    return boards


def entries_by_place(boards: Sequence[Board]) -> dict[tuple[str, int], Entry]:
    """By run and result, as a Line gives them."""
    return {(entry.run.id, entry.number): entry for board in boards for entry in board.entries}


def model_name(name: str) -> str:
    """Scored samples go by their file's name."""
    return re.sub(r"(?<=.)\.(jsonl|json|csv)(\.gz)?$", "", name)


def label_of(result: Result) -> str:
    return model_name(result.model) + wording.condition(result).removeprefix(result.model)


def _labels(group: Sequence[tuple[Survey, int]]) -> list[str]:
    labels = [label_of(survey.summary.results[number]) for survey, number in group]
    languages = [
        languages_of([survey.run.plan.suites[number // len(survey.run.plan.conditions)]])
        for survey, number in group
    ]
    if any(each != languages[0] for each in languages):
        labels = [f"{a} in {' + '.join(b)}" for a, b in zip(labels, languages, strict=True)]
    uses = Counter(labels)
    in_run = Counter(
        (label, survey.run.id) for label, (survey, _) in zip(labels, group, strict=True)
    )
    for index, (survey, number) in enumerate(group):
        label, run = labels[index], survey.run.id
        if uses[label] > 1:
            labels[index] += f" ({run}.{number})" if in_run[label, run] > 1 else f" ({run})"
    return labels


def _entry(survey: Survey, number: int, label: str, standings: Standings) -> Entry:
    counts, overruled = dict(survey.counts[number]), 0
    for (run, position, answer), standing in standings.items():
        line = survey.line_at(position) if run == survey.run.id else None
        if not line or (line.result, line.answer) != (number, answer) or line.variant:
            continue
        if standing.overrules(line.passed):
            count = counts.get(line.task_id, Count(samples=0, passes=0))
            gained = bool(standing.decided(line.passed)) - bool(line.passed)
            counts[line.task_id] = Count(
                samples=count.samples + (line.passed is None), passes=count.passes + gained
            )
            overruled += 1
    score = intervals.rate([c.passes / c.samples for c in counts.values()]) if overruled else None
    return Entry(
        survey=survey, number=number, label=label, overruled=overruled, reviewed_score=score
    )


def _gaps(entry: Entry) -> list[str]:
    result = entry.result
    errors = f"{wording.count(result.errors, 'attempt')} ended in an error, and did not count."
    unfinished = f"{wording.count(result.unfinished, 'attempt')} not finished yet."
    return [errors] * bool(result.errors) + [unfinished] * bool(result.unfinished)
