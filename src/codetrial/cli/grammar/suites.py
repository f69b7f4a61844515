"""The grammar of `suite`."""

from typing import Any

from codetrial.cli.grammar.grading import add_data, add_task_choice
from codetrial.cli.grammar.pieces import (
    Parser,
    add_command,
    add_sandbox,
    add_spending,
    whole_number,
)


def add(outer: Any) -> None:
    parser = outer.add_parser("suite", help="list, write, build, verify and export suites")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    add_command(commands, "list", "suites:list_suites", "list the suites")
    new = add_command(commands, "new", "suites:new", "write a suite of one task to start from")
    new.add_argument("folder", metavar="DIR")
    _add_build(
        add_command(commands, "build", "building:build_suite", "make a suite from your code")
    )
    verify = add_command(
        commands, "verify", "suites:verify", "check that a suite's tasks are sound"
    )
    verify.add_argument("--mutants", type=whole_number(0, 1_000_000), default=10, metavar="N",
                        help="the most mutants of each reference to try (default: 10)")  # fmt: skip
    export = add_command(
        commands, "export", "suites:export", "print a suite's prompts and references"
    )
    for command in (verify, export):
        command.add_argument("suite", metavar="SUITE", nargs=1, help="a name or a folder")
        add_task_choice(command)
        add_data(command.add_argument)
    add_sandbox(verify.add_argument)


def _add_build(parser: Parser) -> None:
    add = parser.add_argument
    add("origin", metavar="SOURCE", help="a project's folder, or contest problems")
    add("--from", dest="kind", required=True, choices=("functions", "programs", "history"))
    add("--output", required=True, metavar="DIR", help="a new folder, or a suite to add to")
    add("--limit", type=int, metavar="K", help="stop at K new tasks")
    add("--since", metavar="DATE", help="only sources from this day on: YYYY-MM-DD")
    add("--python", metavar="VERSION", help="such as 3.9 (default: the one that runs codetrial)")
    add("--package", dest="packages", action="append", metavar="REQUIREMENT",
        help="install it too, for the project's tests")  # fmt: skip
    add("--codeforces", nargs="?", const="https://codeforces.com/api", metavar="URL",
        help="join ratings, tags and dates from Codeforces' API")  # fmt: skip
    add("--model", action="append", metavar="M", help="writes statements, and missing solutions")
    add("--base-url", metavar="URL", help="an OpenAI-compatible server")
    add("--max-tokens", type=int, metavar="N", help="for each reply")
    add_spending(add)
    add_sandbox(add)
