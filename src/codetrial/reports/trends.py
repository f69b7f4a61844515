"""Trends, for a terminal."""

from collections.abc import Sequence

from codetrial.engine.decisions.trends import Point, Series
from codetrial.reports import wording
from codetrial.reports.comparison_wording import differences, p_value, points
from codetrial.reports.terminal import Terminal

_BAR = 20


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
        if series.unmeasured:
            text = f"The newest run, {series.unmeasured}, has no {series.metric}."
            terminal.line((text, "yellow"))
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
