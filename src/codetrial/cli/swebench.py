"""`codetrial swebench`: the arguments and reports of `swebench.harness.run_evaluation`."""

import argparse
import sys
from collections.abc import Sequence

from codetrial.cli.console import print_json
from codetrial.cli.running import session_for
from codetrial.compat.swebench import evaluate, write_reports
from codetrial.core.errors import INCOMPLETE
from codetrial.core.folders import expanded
from codetrial.core.options import parse_options
from codetrial.core.text import printable
from codetrial.store.store import Store

_FIGURES = {
    "Total instances": "total",
    "Instances submitted": "submitted",
    "Instances completed": "completed",
    "Instances resolved": "resolved",
    "Instances unresolved": "unresolved",
    "Instances with empty patches": "empty_patch",
    "Instances with errors": "error",
}


def main(arguments: Sequence[str]) -> int:
    given = _parser().parse_args(arguments)
    name = given.run or _evaluate(given, arguments)
    with Store() as store:
        run = store.find_run(name)
        folder = expanded(given.report_dir)
        reports = dict(write_reports(run, store, folder, given.run_id or run.id))
    if given.json:
        print_json({"run": run.id, "reports": {str(path): r for path, r in reports.items()}})
    else:
        for path, report in reports.items():
            for label, group in _FIGURES.items():
                print(f"{label}: {report[f'{group}_instances']}")
            print(printable(f"Report written to {path}"))
    if any(report["error_instances"] for report in reports.values()):
        print(f"`codetrial show {run.id}` gives the cause of the errors.", file=sys.stderr)
        return INCOMPLETE
    return 0


def _evaluate(given: argparse.Namespace, arguments: Sequence[str]) -> str:
    settings = {
        "tasks": given.instance_ids,
        "workers": given.max_workers,
        "timeout": given.timeout,
        "source": given.source,
        "sandbox": given.sandbox,
    }
    options = parse_options({name: value for name, value in settings.items() if value is not None})
    with session_for(("codetrial", "swebench", *arguments)) as session:
        return evaluate(session, given.predictions_path, given.dataset_name, given.split, options)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="codetrial swebench",
        description="Grade predictions, or take a stored run, and write SWE-bench's reports.",
        allow_abbrev=False,
    )
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("-p", "--predictions_path", metavar="FILE", help="predictions, or `gold`")
    add("--run", metavar="RUN", help="a stored run: an id, the start of one, or `last`")
    add = parser.add_argument
    add("-d", "--dataset_name", metavar="FILE", help="instances (default: SWE-bench Lite)")
    add("-s", "--split", choices=("test", "dev"), default="test")
    add("-i", "--instance_ids", nargs="+", metavar="ID")
    add("-id", "--run_id", metavar="NAME", help="for the files' names (default: the run's id)")
    add("--report_dir", metavar="DIR", default=".")
    add("--max_workers", type=int, metavar="N")
    add("-t", "--timeout", type=float, metavar="SECONDS", help="default: 1800")
    add("--source", metavar="DIR", help="the repositories' source, in place of cloning them")
    add("--sandbox", metavar="LEVEL", help="`container` uses the official images")
    add("--json", action="store_true", help="print one JSON object")
    return parser
