"""Figures for robustness to new inputs and to changed prompts. The original task is the unit."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from codetrial.core.attempts import Outcome
from codetrial.core.plans import SuiteEntry
from codetrial.core.results import Estimate
from codetrial.stats import intervals
from codetrial.stats.drops import relative_drop
from codetrial.stats.estimators import pass_at_k

GRADER = "robustness"
SCORE = "input_robust"
_NAMED = 12


class InputTally:
    """A failed attempt is not robust, whether or not it had any code for the grader to see."""

    def __init__(self) -> None:
        self._verdicts: defaultdict[str, list[tuple[float, float]]] = defaultdict(list)
        self._shares: defaultdict[str, defaultdict[str, list[float]]] = defaultdict(
            lambda: defaultdict(list)
        )
        self._untried: set[str] = set()
        self._fragile: dict[str, None] = {}

    def add(self, outcome: Outcome, times: int) -> None:
        grade, task = outcome.grades.get(GRADER), outcome.task_id
        if outcome.passed is False:
            self._verdicts[task] += [(0.0, 0.0)] * times
        elif outcome.passed and grade and SCORE in grade.scores:
            self._verdicts[task] += [(1.0, grade.scores[SCORE])] * times
            if not grade.measures.get("valid_inputs"):
                self._untried.add(task)
            if not grade.scores[SCORE]:
                self._fragile[task] = None
        for name, share in grade.measures.items() if grade else ():
            if name.startswith("invalid_"):
                self._shares[name][task] += [share] * times

    def metrics(self) -> dict[str, Estimate]:
        pairs = [_means(samples) for samples in self._verdicts.values()]
        if not pairs:
            return {}
        metrics = {"input_robust_pass@1": intervals.rate([robust for _, robust in pairs])}
        if drop := relative_drop(pairs):
            # What is robust has passed, so this drop is never negative.
            metrics["input_robust_drop@1"] = replace(drop, low=max(drop.low, 0.0))
        for name, tasks in sorted(self._shares.items()):
            metrics[name] = intervals.rate([_mean(each) for each in tasks.values()])
        return metrics

    def notes(self) -> list[str]:
        notes = []
        if names := list(self._fragile):
            more = f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
            notes.append(
                f"Passes its tests and fails on a new input: {', '.join(names[:_NAMED])}{more}. "
                "`codetrial show RUN TASK` gives the input."
            )
        if self._untried:
            notes.append(
                f"No new valid input could be made for {len(self._untried)} of the solved tasks, "
                f"such as {min(self._untried)}. Their passes count as robust."
            )
        return notes


class PromptTally:
    def __init__(self, suite: SuiteEntry) -> None:
        self._variants: defaultdict[str, list[str]] = defaultdict(list)
        for task in suite.tasks:
            if task.origin:
                self._variants[task.origin].append(task.id)
        self._verdicts: defaultdict[str, dict[int, bool]] = defaultdict(dict)

    def add(self, outcome: Outcome) -> None:
        if self._variants and outcome.passed is not None:
            self._verdicts[outcome.task_id][outcome.attempt.sample] = outcome.passed

    def metrics(self, ks: Sequence[int]) -> dict[str, Estimate]:
        changed = [rows for names in self._variants.values() if (rows := self._rows(names))]
        paired = [r for name, rest in self._variants.items() if (r := self._rows([name, *rest]))]
        metrics: dict[str, Estimate] = {}
        for k in ks or (1,):
            if changed and k <= min(map(len, changed)):
                robust = [pass_at_k(len(rows), sum(map(all, rows)), k) for rows in changed]
                metrics[f"robust_pass@{k}"] = intervals.rate(robust)
        pairs = [_means([(row[0], all(row[1:])) for row in rows]) for rows in paired]
        if drop := relative_drop(pairs):
            metrics["robust_drop@1"] = drop
        if paired:
            flips = [_mean(len(set(row)) > 1 for row in rows) for rows in paired]
            metrics["robust_relative@1"] = intervals.rate(flips)
        return metrics

    def notes(self) -> list[str]:
        counts = sorted({len(names) for names in self._variants.values()})
        if not counts:
            return []
        graded = sum(bool(self._rows(names)) for names in self._variants.values())
        each = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else str(counts[0])
        return [
            f"pass@k is on the unchanged prompts. The robust figures are on {graded} "
            f"of the tasks; changed prompts for each: {each}."
        ]

    def _rows(self, names: list[str]) -> list[list[bool]]:
        """The prompts' verdicts, at each sample position where all of them have one."""
        verdicts = [self._verdicts.get(name, {}) for name in names]
        complete = [at for at in verdicts[0] if all(at in each for each in verdicts)]
        return [[each[at] for each in verdicts] for at in complete]


def _means(pairs: Sequence[tuple[float, float]]) -> tuple[float, float]:
    return _mean(pair[0] for pair in pairs), _mean(pair[1] for pair in pairs)


def _mean(values: Iterable[float]) -> float:
    """Importing `statistics` would slow every start."""
    listed = list(values)
    return math.fsum(listed) / len(listed)
