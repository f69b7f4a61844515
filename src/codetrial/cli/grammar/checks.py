"""The arguments of `check`."""

import argparse
from typing import Any

from codetrial.cli.grammar.pieces import Parser, add_spending


def add_check(parser: Parser) -> None:
    switch: dict[str, Any] = {"action": argparse.BooleanOptionalAction}
    add = parser.add_argument
    add("paths", metavar="PATH", nargs="*", help="Python files or folders (default: .)")
    add("--since", metavar="REF", help="only what has changed since this branch, tag or commit")
    add("--exclude", action="append", metavar="GLOB", help="leave these files or folders out")
    add("--grade", action="append", choices=("security", "quality", "policy"), metavar="G",
        help="only security, quality or policy (default: all three)")  # fmt: skip

    add = parser.add_argument_group("the gate and the report").add_argument
    add("--fail-on", choices=("low", "medium", "high", "never"), metavar="SEVERITY",
        help="exit 1 for a finding of low, medium or high and above (default: never)")  # fmt: skip
    add("--baseline", metavar="FILE", help="hide the findings that this file accepts")
    add("--write-baseline", metavar="FILE", help="accept all that is found now")
    add("--sarif", metavar="FILE", help="write SARIF 2.1.0 too; - is standard output")
    add("--all", action="store_true", help="list every low finding, however many there are")
    add("--no-store", dest="store", action="store_false", help="keep no record of this check")

    add = parser.add_argument_group("running the code, in the sandbox").add_argument
    add("--tests", **switch, help="run the project's pytest tests, with coverage")
    add("--mutate", **switch, help="report the mutants that those tests miss")
    add("--mutants", type=int, metavar="N", help="the most to try (default: 30)")
    add("--fuzz", **switch, help="call annotated functions to find a crash or a hang")
    add("--examples", type=int, metavar="N", help="inputs in each of four rounds (default: 100)")
    add("--seed", type=int, metavar="N")
    add("--python", metavar="PATH", help="the interpreter (default: .venv, venv or VIRTUAL_ENV)")
    add("--timeout", type=float, metavar="SECONDS",
        help="CPU time for one test (default: 30) or one fuzzed call (default: 1)")  # fmt: skip
    add("--memory", type=int, metavar="MB")
    add("--workers", type=int, metavar="N", help="sandboxes at once (default: one for each core)")
    add("--sandbox", metavar="LEVEL", help="namespace, landlock or none (default: the best here)")

    add = parser.add_argument_group("a model's opinion").add_argument
    add("--review", metavar="MODEL", help="send the code to this model for an audit")
    add("--base-url", metavar="URL", help="an OpenAI-compatible server, or a provider's proxy")
    add("--max-tokens", type=int, metavar="N", help="for each reply, reasoning included")
    add_spending(add)
    add("--no-cache", dest="cache", action="store_false", default=None,
        help="ignore stored replies")  # fmt: skip
