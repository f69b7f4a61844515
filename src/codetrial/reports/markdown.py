"""Markdown for a pull request's comment.

All that came from a model, a suite or a person goes in a code span, where it can be no link,
picture, mention or HTML.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from codetrial.core.results import Result
from codetrial.core.text import printable
from codetrial.engine.decisions.comparing import Comparison
from codetrial.reports import charts, comparison_wording, conditions, wording
from codetrial.reports.boards import Board
from codetrial.reports.contents import Contents

LIMIT = 65_000
"""GitHub refuses a comment of more than 65,536 characters."""
_FAILURES_SHOWN, _NOTES_SHOWN = 20, 4
_TEXT_LENGTH = 300
_PLAIN_WORD = re.compile(r"\(?(?:[A-Za-z0-9]+(?:['-][a-z]+)*|[0-9][0-9,.]*%?)\)?[,.;:]?")
_CUT = "\n_Cut to fit a comment. The HTML report has the rest._\n"


def markdown_of(contents: Contents) -> Iterator[str]:
    blocks = ["## codetrial\n"]
    if compared := contents.compared():
        blocks += (block for found in compared.comparisons for block in _comparison(found))
        blocks += (f"> {prose(note)}\n" for note in compared.notes)
    for board in contents.boards:
        blocks += _leaderboard(board)
    for board in contents.boards:
        blocks += _details(board)
    blocks += _conditions(contents)
    room, kept = LIMIT - len(_CUT), []
    for block in blocks:
        if (size := len(block.encode()) + 1) <= room:
            kept.append(block)
            room -= size
    yield "\n".join(kept) + _CUT * (len(kept) < len(blocks))


def span(text: str, length: int = _TEXT_LENGTH) -> str:
    text = " ".join(printable(text).split())
    text = f"{text[:length]}…" if len(text) > length else text
    fence = _fence(text)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text or ' '}`"


def _fence(text: str) -> str:
    return "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)


def prose(text: str) -> str:
    """Only words that can mean nothing to Markdown stay outside a span."""
    words = printable(text).split()
    return " ".join(word if _PLAIN_WORD.fullmatch(word) else span(word) for word in words)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Iterable[object]) -> str:
        # A bar ends a cell even inside a code span. Parsers differ on a backslash before it.
        safe = (str(cell).replace("\\|", "\\ |").replace("|", "\\|") for cell in cells)
        return f"| {' | '.join(safe)} |\n"

    return line(header) + "|---" * len(header) + "|\n" + "".join(map(line, rows))


def folded(title: str, body: str, *names: str) -> str:
    named = (escape(" ".join(printable(name).split())[:_TEXT_LENGTH]) for name in names)
    title += "".join(f" · <code>{name}</code>" for name in named)
    return f"<details><summary>{title}</summary>\n\n{body}\n</details>\n"


def _comparison(found: Comparison) -> Iterator[str]:
    old, new = found.baseline, found.candidate
    yield (
        f"**{found.verdict.capitalize()}** on {span(' + '.join(found.suites))}: "
        f"{span(new.label)} ({span(new.name)}) against {span(old.label)} ({span(old.name)}). "
        f"{span(found.metric)} differs by {comparison_wording.points(found.difference)} points, "
        f"{comparison_wording.p_value(found.p_value)}, paired on "
        f"{wording.count(found.tasks, 'task')}. {comparison_wording.power(found)}\n"
    )
    lines = []
    for title, tasks in (("Regressed", found.regressed), ("Fixed", found.fixed)):
        shown = wording.some_of([span(task) for task in tasks], _FAILURES_SHOWN)
        lines.append(f"- {title} ({len(tasks)}): {shown}\n")
    differences = (comparison_wording.differences([each], "") for each in found.differences)
    lines.append(f"- Differs: {'; '.join(map(span, differences)) or 'nothing else'}\n")
    yield "".join(lines)
    yield from (f"> {prose(note)}\n" for note in found.notes)
    # Two dollar signs in a row would be read as mathematics.
    rows = (
        [span(name), *(cell.replace("$", "\\$") for cell in cells)]
        for name, *cells in comparison_wording.rows(found)
    )
    header = ("metric", "baseline", "candidate", "difference (95% interval)", "p", "")
    yield folded("Every metric compared", table(header, rows))


def _leaderboard(board: Board) -> Iterator[str]:
    entries = board.entries
    results = [entry.result for entry in entries]
    columns: dict[str, list[str]] = {
        "model": [span(entry.label) for entry in entries],
        "pass@1 (95% interval)": [wording.percent(entry.score) for entry in entries],
    }
    if board.first_look:
        columns["looks right"] = [
            wording.percent(entry.score and entry.looks_right()) for entry in entries
        ]
    if any(entry.overruled for entry in entries):
        columns["after review"] = [wording.percent(entry.reviewed_score) for entry in entries]
    columns["tasks"] = [f"{result.tasks:,}" for result in results]
    columns["attempts"] = [f"{result.attempts:,}" for result in results]
    columns["failures"] = [wording.kinds(result.failures) for result in results]
    if any(result.cost_usd is not None for result in results):
        columns["cost"] = [
            "unknown" if result.cost_usd is None else span(charts.money(result.cost_usd))
            for result in results
        ]
    yield f"### {span(board.suite)}\n"
    yield table(list(columns), zip(*columns.values(), strict=True))
    notes = [f"> {prose(note)}\n" for note in board.notes]
    yield from notes[:_NOTES_SHOWN]
    if rest := notes[_NOTES_SHOWN:]:
        yield folded(wording.count(len(rest), "more note"), "\n".join(rest))


def _details(board: Board) -> Iterator[str]:
    results = [entry.result for entry in board.entries]
    labels = [span(entry.label) for entry in board.entries]
    if len(board.families) > 1:
        rows = [
            [span(name)]
            + [
                wording.percent(r.families[name].metrics["pass@1"] if name in r.families else None)
                for r in results
            ]
            for name in board.families
        ]
        yield folded("pass@1 by family", table(["family", *labels], rows), board.suite)
    if len(board.metrics) > 1:
        rows = [[span(name), *(_metric(r, name) for r in results)] for name in board.metrics]
        yield folded("Every metric", table(["metric", *labels], rows), board.suite)
    for entry in board.entries:
        failed = [
            line
            for line in entry.survey.lines
            if line.result == entry.number and line.passed is False
        ]
        tasks = list({line.task_id: line for line in reversed(failed)}.values())[::-1]
        items = [
            f"- {span(line.task_id)} {line.status.replace('_', ' ')}: {span(line.detail)}\n"
            for line in tasks[:_FAILURES_SHOWN]
        ]
        more = len(tasks) - _FAILURES_SHOWN
        items += [f"- and {wording.count(more, 'more task')}\n"] * (more > 0)
        if tasks:
            title = f"Failures in {wording.count(len(tasks), 'task')}"
            yield folded(title, "".join(items), board.suite, entry.label)


def _metric(result: Result, name: str) -> str:
    estimate = result.metrics.get(name)
    if estimate and name in result.measures:
        return wording.number(estimate)
    return wording.percent(estimate)


def _conditions(contents: Contents) -> Iterator[str]:
    for survey in contents.surveys:
        command = printable(conditions.repeat_command(survey.run))
        facts = "; ".join(f"{title}: {span(value)}" for title, value in conditions.of_run(survey))
        results = [conditions.of_result(result) for result in survey.summary.results]
        header = [title for title, _ in results[0]]
        body = f"{facts}.\n\n" + table(header, ([span(v) for _, v in each] for each in results))
        fence = _fence(command).ljust(3, "`")
        body += f"\nTo repeat it:\n\n{fence}sh\n{command}\n{fence}\n" * bool(command)
        yield folded("Conditions", body, survey.run.id)
