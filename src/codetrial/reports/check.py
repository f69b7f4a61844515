"""A check, for a terminal."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

from codetrial.core.check_reports import OPINION, CheckReport, Placed, Tested
from codetrial.reports.terminal import Terminal
from codetrial.reports.wording import count, dollars

_STYLES = {"high": "bold red", "medium": "yellow", "low": "dim"}
_LOW_SHOWN = 40
_ROWS_SHOWN = 12
_RANGES_SHOWN = 8


def print_check(report: CheckReport, *, everything: bool = True, stored: bool = True) -> None:
    """Without `everything`, a long list of low findings is only counted."""
    terminal = Terminal()
    found = [finding for finding in report.findings if finding.dimension != OPINION]
    low = {f for f in found if f.severity == "low" and f.dimension in ("quality", "security")}
    folded = low if len(low) > _LOW_SHOWN and not everything and report.fail_on != "low" else set()
    # The worst come last, where the eye is when the command ends.
    for severity in reversed(_STYLES):
        _print_findings(terminal, [f for f in found if f.severity == severity and f not in folded])
    if opinions := [finding for finding in report.findings if finding.dimension == OPINION]:
        terminal.line(("A model's opinion, which is not verified and fails no gate:", "cyan"))
        _print_findings(terminal, opinions)
    if found:
        terminal.table(("", *_STYLES), _counts(found))
        terminal.line()
    if folded:
        rules = Counter(finding.rule for finding in folded).most_common(5)
        commonest = ", ".join(f"{amount} {rule}" for rule, amount in rules)
        terminal.line(f"{len(folded)} low findings are not listed (--all does): {commonest}, ...")
    if report.tests:
        _print_tests(terminal, report.tests, everything)
    for line in (*_trials(report, everything), *report.notes):
        terminal.line(_one_line(line))
    for error in report.errors:
        terminal.line(("Not done: ", "red"), _one_line(error))
    _print_verdict(terminal, report, len(found), stored)


def _one_line(text: str) -> str:
    """A file's name or a test's message must not pass for a line of the report."""
    return text.replace("\n", "\\n")


def _print_findings(terminal: Terminal, findings: Sequence[Placed]) -> None:
    for _, group in itertools.groupby(findings, lambda finding: (finding.path, finding.line)):
        for finding in group:
            cwe = f" (CWE-{finding.cwe})" if finding.cwe else ""
            terminal.line(
                (_one_line(f"{finding.path}:{finding.line}: "), "bold"),
                (finding.severity, _STYLES[finding.severity]),
                (f" {finding.rule}{cwe}: ", "cyan"),
                _one_line(finding.message),
            )
        if finding.source:
            terminal.line((f"{finding.line:>6} | ", "dim"), finding.source)
        terminal.line()


def _counts(findings: Sequence[Placed]) -> Iterator[Sequence[object]]:
    counts: Counter[tuple[str, str]] = Counter(
        (f"{f.dimension}: {f.aspect}" if f.aspect else f.dimension, f.severity) for f in findings
    )
    for name in sorted({name for name, _ in counts}, key=lambda name: (name != "security", name)):
        yield (name, *(counts[name, severity] or "-" for severity in _STYLES))


def _print_tests(terminal: Terminal, tests: Tested, everything: bool) -> None:
    gaps = sorted(
        ((name, each) for name, each in tests.files.items() if each.missed),
        key=lambda pair: -len(pair[1].missed),
    )
    rows = [
        (
            _one_line(name),
            f"{each.statements - len(each.missed)}/{each.statements}",
            _ranges(each.missed),
        )
        for name, each in gaps[: None if everything else _ROWS_SHOWN]
    ]
    if rows:
        more = [(f"...and {len(gaps) - len(rows)} more", "", "")] * (len(gaps) > len(rows))
        terminal.table(("coverage", "statements run", "lines not run"), [*rows, *more])
        terminal.line()
    covered = "" if tests.coverage is None else f"; coverage {tests.coverage:.1%} of statements"
    terminal.line(
        f"Tests: {tests.passed} passed, {tests.failed} failed, {tests.skipped} skipped{covered}."
    )


def _ranges(lines: Sequence[int]) -> str:
    runs = [
        [line for _, line in run]
        for _, run in itertools.groupby(enumerate(lines), lambda pair: pair[1] - pair[0])
    ]
    shown = [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs[:_RANGES_SHOWN]]
    return ", ".join(shown) + ", ..." * (len(runs) > _RANGES_SHOWN)


def _trials(report: CheckReport, everything: bool) -> Iterator[str]:
    if mutation := report.mutation:
        tried = count(mutation.mutants, "mutant")
        yield f"Mutation: the tests caught {mutation.caught} of {tried}."
    if fuzz := report.fuzz:
        skipped = f"; {len(fuzz.skipped)} could not be called" if fuzz.skipped else ""
        called = f"{count(fuzz.calls, 'call')} to {count(fuzz.functions, 'annotated function')}"
        yield f"Fuzzing: {called}{skipped}."
        reasons = [f"  {name}: {reason}" for name, reason in fuzz.skipped.items()]
        yield from reasons if everything else reasons[:3]
        if not everything and reasons[3:]:
            yield f"  ...and {len(reasons) - 3} more (--all lists them)"
    if review := report.review:
        paid = "" if review.cost_usd is None else f", for {dollars(review.cost_usd)}"
        yield f"Review: {review.model} read {count(review.files, 'file')}{paid}."
    if report.sandbox:
        yield f"Sandbox: {report.sandbox}, {report.python}."


def _print_verdict(terminal: Terminal, report: CheckReport, findings: int, stored: bool) -> None:
    files = count(report.files, "file") + (f" changed since {report.since}" if report.since else "")
    accepted = f"; the baseline hides {report.accepted}" if report.accepted else ""
    name = f"Check {report.check}: " if stored else ""
    terminal.line(f"{name}{count(findings, 'finding')} in {files}{accepted}.")
    if report.blocking:
        blocking = count(report.blocking, "finding")
        terminal.line((f"Failed: {blocking} at {report.fail_on} or above.", "bold red"))
    elif report.errors:
        terminal.line(("Incomplete: not all that was asked for could be done.", "yellow"))
    elif report.fail_on:
        terminal.line((f"Passed: nothing at {report.fail_on} or above.", "green"))
    elif findings:
        terminal.line(("No gate is set. With --fail-on SEVERITY, findings exit 1.", "dim"))
