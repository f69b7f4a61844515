"""Comparisons, for a terminal."""

from collections.abc import Sequence

from codetrial.engine.decisions.comparing import Comparison
from codetrial.engine.decisions.differences import Diff
from codetrial.reports import wording
from codetrial.reports.comparison_wording import differences, p_value, points, power, rows
from codetrial.reports.terminal import Terminal

_TASKS_SHOWN = 20
_STYLES = {"better": "bold green", "worse": "bold red"}
_DIFF_STYLES = {"+": "green", "-": "red", "@": "dim"}


def print_comparisons(comparisons: Sequence[Comparison], notes: Sequence[str]) -> None:
    terminal = Terminal()
    for each in comparisons:
        _print_comparison(terminal, each)
    for note in notes:
        terminal.line((note, "yellow"))
    corrected = f", corrected for {len(comparisons)} comparisons" * (len(comparisons) > 1)
    text = f"Paired by task. Ranges are 95% intervals, and rates differ by points{corrected}."
    terminal.line((text, "dim"))


def _print_comparison(terminal: Terminal, found: Comparison) -> None:
    old, new = found.baseline, found.candidate
    title = f"{' + '.join(found.suites)}: {new.name} ({new.label}) against {old.name} ({old.label})"
    terminal.line((title, "bold"))
    terminal.line(
        (found.verdict.capitalize(), _STYLES.get(found.verdict, "bold")),
        f": {found.metric} differs by {points(found.difference)} points, {p_value(found.p_value)}, "
        f"on {wording.count(found.tasks, 'task')}.",
    )
    terminal.line(power(found))
    terminal.line()
    terminal.table(("metric", "baseline", "candidate", "difference", "p", ""), rows(found))
    terminal.line()
    for name, tasks in (("fixed", found.fixed), ("regressed", found.regressed)):
        terminal.line((f"{name} ({len(tasks)}): ", "bold"), _tasks(tasks, found))
    terminal.line(("differs: ", "bold"), differences(found.differences, "; ") or "nothing else")
    for note in found.notes:
        terminal.line((note, "yellow"))
    _print_diffs(terminal, found.diffs)
    terminal.line()


def _tasks(tasks: Sequence[str], found: Comparison) -> str:
    def named(task: str) -> str:
        old, new = found.moves[task]
        return task if abs(new - old) == 1 else f"{task} ({100 * old:.3g}% to {100 * new:.3g}%)"

    return wording.some_of([named(task) for task in tasks], _TASKS_SHOWN)


def _print_diffs(terminal: Terminal, diffs: Sequence[Diff]) -> None:
    for diff in diffs:
        terminal.line()
        terminal.line((diff.name, "bold"))
        for line in diff.text.split("\n"):
            terminal.line((line, _DIFF_STYLES.get(line[:1], "")))
