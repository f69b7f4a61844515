"""The grammar of `compare`, `audit`, `export` and `import`, and of gates and trends."""

from typing import Any

from codetrial.cli.grammar.pieces import Parser, add_command, add_no_gate, whole_number

_RUN = "an id, the start of one, or `last`"


def add(commands: Any) -> None:
    summary = "compare runs, paired by task"
    _add_compare(add_command(commands, "compare", "comparing:compare", summary))
    add_no_gate(commands.choices["compare"])
    _add_trend(commands.choices["show"])
    _add_audit(add_command(commands, "audit", "auditing:audit", "verify and print the history"))
    _add_export(add_command(commands, "export", "bundling:export", "write runs to one file"))
    summary = "add the runs of an exported file to the store"
    _add_import(add_command(commands, "import", "bundling:import_file", summary))


def _add_compare(parser: Parser) -> None:
    add = parser.add_argument
    add("runs", metavar="RUN", nargs="+",
        help="the baseline first; RUN:NUMBER or RUN:MODEL picks one condition")  # fmt: skip
    add("--fail-on-regression", action="store_true", help="exit 1 on a significant drop")
    add("--metric", metavar="NAME", help="the rate that decides (default: pass@1)")
    add("--diff", action="store_true", help="show how the prompts and tasks changed")


def _add_trend(parser: Parser) -> None:
    add = parser.add_argument_group("trends").add_argument
    add("--trend", action="store_true",
        help="follow each model over time; RUN, or a model's name, picks one")  # fmt: skip
    add("--model", action="append", metavar="M", help="only this model")
    add("--suite", action="append", metavar="SUITE", help="only this suite")
    add("--metric", metavar="NAME", help="the rate to follow (default: pass@1)")
    add("--last", type=whole_number(1, 1_000_000), metavar="N",
        help="how many runs to show (default: 30)")  # fmt: skip
    add("--fail-on-regression", action="store_true",
        help="exit 1 if the newest run drifted down, or used cached replies")  # fmt: skip


def _add_audit(parser: Parser) -> None:
    add = parser.add_argument
    add("run", metavar="RUN", nargs="?", help="print only this run's entries")
    add("--head", type=str.lower, help="a head printed earlier, which the history must continue")
    add("--all", action="store_true", help="print every entry (default: the last 50)")


def _add_export(parser: Parser) -> None:
    add = parser.add_argument
    add("runs", metavar="RUN", nargs="*", help=_RUN)
    add("--all", action="store_true", help="every run in the store")
    add("--output", "--out", "-o", metavar="FILE", help="default: RUN.codetrial")
    add("--no-audit", dest="audit", action="store_false",
        help="export from a store that fails its audit")  # fmt: skip


def _add_import(parser: Parser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--trust", action="store_true",
                        help="accept tasks that install or fetch things")  # fmt: skip
