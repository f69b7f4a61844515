"""Comparisons, gates and trends, for a terminal."""

from collections.abc import Sequence

from codetrial.engine.decisions.comparing import Comparison
from codetrial.engine.decisions.differences import Diff
from codetrial.engine.decisions.gates import Ruling
from codetrial.engine.decisions.trends import Point, Series
from codetrial.reports import wording
from codetrial.reports.comparison_wording import differences, p_value, points, power, rows
from codetrial.reports.terminal import Terminal

_TASKS_SHOWN = 20
_BAR = 20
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


def print_rulings(rulings: Sequence[Ruling]) -> None:
    if not rulings:
        return
    table = [
        (each.state, _gate(each), _measured(each), each.subject)
        for each in sorted(rulings, key=lambda each: each.state != "failed")
    ]
    print()
    Terminal().table(("gate", "limit", "found", "in"), table)


def why_failed(ruling: Ruling) -> str:
    return f"Gate failed: {_gate(ruling)}, in {ruling.subject}: {_measured(ruling)}"


def _gate(ruling: Ruling) -> str:
    return f"{ruling.metric} {ruling.rule.replace('_', '-')} {ruling.limit:g}"


def _measured(ruling: Ruling) -> str:
    return ruling.reason if ruling.value is None else f"{ruling.value:.4g} {ruling.reason}".strip()


def print_trends(trends: Sequence[Series]) -> None:
    terminal = Terminal()
    if not trends:
        terminal.line("No results yet. Try: codetrial run reliability --model M --no-cache")
        return
    for series in trends:
        settings = "".join(f", {name}={value}" for name, value in series.settings.items())
        where = f" in {' + '.join(series.languages)}" * (series.languages != ("python",))
        terminal.line((f"{series.suite}{where}: {series.model}{settings}", "bold"))
        header = ("started (UTC)", "run", "tasks", series.metric, "", "points", "cost", "")
        terminal.table(header, map(_point, series.points))
        terminal.line()
    if any(point.cached for series in trends for point in series.points):
        text = "A run that used cached replies is not tested for drift. Monitor with --no-cache."
        terminal.line((text, "yellow"))
    terminal.line(("Each run is paired by task with the first five since the last drift.", "dim"))


def _point(point: Point) -> tuple[object, ...]:
    remarks = ["cached replies"] * point.cached
    if point.drift and point.p_value is not None:
        remarks.append(f"DRIFT {point.drift} since {point.reference}, {p_value(point.p_value)}")
    remarks += filter(None, [differences(point.changed, "; ")])
    return (
        wording.minute(point.created),
        point.run,
        point.tasks,
        wording.percent(point.value),
        f"{'#' * round(_BAR * point.value.value):.<{_BAR}}",
        points(point.difference) if point.difference else "-",
        "-" if point.cost_usd is None else wording.dollars(point.cost_usd),
        "; ".join(remarks),
    )
