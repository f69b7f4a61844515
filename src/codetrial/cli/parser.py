"""The command line's grammar. It imports nothing heavy, so `--help` is instant."""

from typing import Any

from codetrial._version import __version__
from codetrial.cli.grammar import grading
from codetrial.cli.grammar.pieces import Parser, add_command

DROP_INS = {
    "human-eval": "drop_in:human_eval",
    "evalplus": "drop_in:evalplus",
    "swebench": "swebench:main",
}
"""These parse their own arguments, as the tools that they replace do."""


def build_parser(command: str = "") -> Parser:
    """With the `command` that is to be parsed, it may leave out others, which take a while."""
    parser = Parser(
        prog="codetrial",
        description="Tells you whether AI-written code can be relied on, by running it.",
        epilog="Settings come from flags, then codetrial.toml, then defaults.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"codetrial {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    grading.add(commands)
    if command not in commands.choices:
        _add_others(commands)
    return parser


def _add_others(commands: Any) -> None:
    from codetrial.cli.grammar import checks, decisions, ratings, reports, suites

    checks.add_check(add_command(commands, "check", "checking:check", "evaluate your own code"))
    show = add_command(
        commands, "show", "showing:show", "list runs and checks, or show one, or a run's task"
    )
    show.add_argument("run", metavar="RUN", nargs="?", help="an id, the start of one, or `last`")
    show.add_argument("task", metavar="TASK", nargs="?")
    for group in (decisions, reports, ratings, suites):
        group.add(commands)
    for name in DROP_INS:
        commands.add_parser(name, help=f"score with {name}'s own arguments and output")
    add_command(
        commands, "doctor", "doctor:doctor", "what works on this machine, and how to fix the rest"
    )
    completion = commands.add_parser("completion", help="print a shell's completion script")
    completion.add_argument("shell", choices=("bash", "zsh", "fish", "tcsh"))
    completion.set_defaults(handler="completion:completion")
