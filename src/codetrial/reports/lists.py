"""The lists of runs and of checks, for a terminal."""

from collections.abc import Sequence

from codetrial.engine.run_list import Listed
from codetrial.reports import wording
from codetrial.reports.terminal import Terminal
from codetrial.store.checks import ListedCheck


def print_runs(runs: Sequence[Listed]) -> None:
    if not runs:
        print("No runs yet. Try: codetrial run reliability --model reference --limit 3")
        return
    rows = [
        (
            each.run,
            wording.minute(each.created),
            each.kind,
            ", ".join(each.suites),
            ", ".join(each.models),
            f"{each.passed}/{each.graded}",
            each.attempts - each.graded or "",
        )
        for each in runs
    ]
    Terminal().table(
        ("run", "started (UTC)", "kind", "suites", "models", "passed", "unfinished"), rows
    )


def print_checks(checks: Sequence[ListedCheck]) -> None:
    rows = [
        (
            each.check,
            wording.minute(each.created),
            ", ".join(each.paths[:3]) + ", ..." * (len(each.paths) > 3),
            each.files,
            each.findings,
            each.blocking or "",
        )
        for each in checks
    ]
    Terminal().table(("check", "started (UTC)", "paths", "files", "findings", "blocking"), rows)
