"""A run's results, for a terminal."""

import itertools
from collections.abc import Sequence

from codetrial.core.plans import Run
from codetrial.core.results import Result, Summary
from codetrial.core.text import printable
from codetrial.engine.summary import figures_of, with_pass_at_1
from codetrial.reports import wording
from codetrial.reports.chains import CRITERIA, print_figures
from codetrial.reports.languages import print_languages
from codetrial.reports.terminal import Terminal
from codetrial.store.store import Store

_FAILURES_SHOWN = 20
_FLIPS_SHOWN = 12
_DETAIL_WIDTH = 240


def print_summary(summary: Summary, store: Store) -> None:
    terminal, run = Terminal(), store.find_run(summary.run)
    # Looking for a failure in a run that has none would read all of it.
    if len(run.plan.conditions) == 1 and _may_have_failures(run, summary):
        _print_failures(terminal, run, store)
    per_suite, at_1 = len(run.plan.conditions), _for_breakdowns(run, summary.results, store)
    for number, result in enumerate(summary.results):
        # A suite's own notes, such as the tasks left out, come once, after its last condition.
        later = run.plan.suites[number // per_suite].notes if (number + 1) % per_suite else ()
        notes = [note for note in result.notes if note not in later]
        _print_result(terminal, result, at_1[number], notes)
    for first in range(0, len(at_1), per_suite) if per_suite > 1 else ():
        _print_conditions(terminal, at_1[first : first + per_suite])
    paid = f", paid {wording.dollars(summary.paid_usd)}" if summary.paid_usd is not None else ""
    where = f"Sandbox: {summary.sandbox}, {run.toolchain}."
    terminal.line(f"Run {summary.run} took {summary.seconds:.1f} s{paid}. {where}")
    terminal.line(
        (f"Ranges are 95% intervals. For one task: codetrial show {summary.run} TASK", "dim")
    )


def why_incomplete(summary: Summary, store: Store) -> str:
    run = store.find_run(summary.run)
    lines = [summary.stopped] if summary.stopped else []
    if errors := sum(result.errors for result in summary.results):
        grades = (g for _, o in store.outcomes(run) for g in o.grades.values())
        cause = next(grade.detail for grade in grades if grade.status == "error")
        amount = wording.count(errors, "attempt")
        lines.append(f"{amount} ended in an error, and did not count. The first: {cause}")
    return printable("\n".join([*lines, run.how_to_finish]))


def _for_breakdowns(run: Run, results: Sequence[Result], store: Store) -> Sequence[Result]:
    """The tables of families and of conditions are of pass@1, which -k may have left out."""
    wanted = with_pass_at_1(run)
    has_tables = len(run.plan.conditions) > 1 or any(len(each.families) > 1 for each in results)
    if has_tables and wanted.plan.ks != run.plan.ks:
        return figures_of(wanted, store).results
    return results


def _may_have_failures(run: Run, summary: Summary) -> bool:
    changed_prompts = any(task.origin for suite in run.plan.suites for task in suite.tasks)
    return changed_prompts or any(result.failures or result.errors for result in summary.results)


def _print_failures(terminal: Terminal, run: Run, store: Store) -> None:
    failed = (o for _, o in store.outcomes(run) if o.verdict and not o.passed)
    shown = list(itertools.islice(failed, _FAILURES_SHOWN + 1))
    for outcome in shown[:_FAILURES_SHOWN]:
        assert outcome.verdict
        sample = (
            f" #{outcome.attempt.sample}" if outcome.attempt.sample or run.plan.samples > 1 else ""
        )
        terminal.line(
            (f"{outcome.verdict.status} ", "red"),
            (f"{outcome.task_id}{sample}", "bold"),
            f": {wording.shortened(outcome.verdict.detail, _DETAIL_WIDTH)}",
        )
    if len(shown) > _FAILURES_SHOWN:
        terminal.line(("...and more failures. --out FILE writes them all.", "dim"))
    if shown:
        terminal.line()


def _print_result(terminal: Terminal, result: Result, at_1: Result, notes: Sequence[str]) -> None:
    terminal.line((f"{result.suite}: {wording.condition(result)}", "bold"))
    rows = [
        (name, wording.number(value) if name in result.measures else wording.percent(value))
        for name, value in result.metrics.items()
    ]
    amounts = [wording.count(result.tasks, "task"), wording.count(result.attempts, "attempt")]
    amounts += [wording.count(result.errors, "error")] * bool(result.errors)
    amounts += [f"{result.unfinished} unfinished"] * bool(result.unfinished)
    rows += [("graded", ", ".join(amounts)), ("failures", wording.kinds(result.failures))]
    if result.flipping:
        rows.append(("flipping", wording.some_of(result.flipping, _FLIPS_SHOWN)))
    if result.input_tokens or result.output_tokens:
        tokens = f"{result.input_tokens:,} in, {result.output_tokens:,} out"
        rows.append(("tokens", f"{tokens}; cost {wording.dollars(result.cost_usd)}"))
    if result.chains and result.tokens_per_solved:
        cost = wording.dollars(result.cost_per_solved_usd)
        rows.append(("per solved", f"{result.tokens_per_solved:,.0f} tokens; cost {cost}"))
    versions = [f"tasks {result.suite_version}", *(f"model {v}" for v in result.model_versions)]
    versions += [f"prompt {result.prompt_version}"] * bool(result.prompt_version)
    rows.append(("holds for", f"{', '.join(versions)}; integrity {result.integrity}"))
    terminal.table(("", ""), rows)
    if result.chains:
        print_figures(terminal, result, result.chains)
    if len(result.languages) > 1:
        print_languages(terminal, result)
    if len(result.families) > 1 and result.families.keys() != result.languages.keys():
        _print_families(terminal, at_1)
    for note in notes:
        terminal.line((note, "yellow"))
    terminal.line()


def _print_families(terminal: Terminal, result: Result) -> None:
    weaker, titles = "examples_pass@1", ("looks right (examples)", "is right (all tests)")
    if all("functional_pass@1" in family.metrics for family in result.families.values()):
        weaker, titles = "functional_pass@1", ("functional", "functional and secure")
    elif all("last_pass@1" in family.metrics for family in result.families.values()):
        weaker, titles = "last_pass@1", (CRITERIA[1], CRITERIA[0])
    rows = [
        (
            name,
            family.tasks,
            wording.percent(family.metrics.get(weaker)),
            wording.percent(family.metrics.get("pass@1")),
            wording.kinds(family.failures),
        )
        for name, family in result.families.items()
    ]
    terminal.line()
    terminal.table(("family", "tasks", *titles, "failures"), rows)


def _print_conditions(terminal: Terminal, results: Sequence[Result]) -> None:
    rows = [
        (
            wording.condition(result),
            wording.percent(result.metrics.get("pass@1")),
            wording.difference(result.difference) if number else "baseline",
            f"{result.tokens_per_solved:,.0f}" if result.tokens_per_solved else "-",
            wording.dollars(result.cost_per_solved_usd) if result.tokens_per_solved else "-",
        )
        for number, result in enumerate(results)
    ]
    terminal.line((f"{results[0].suite}: conditions, paired by task", "bold"))
    terminal.table(
        ("condition", "pass@1", "difference, in points", "tokens per solved", "cost per solved"),
        rows,
    )
    terminal.line()
