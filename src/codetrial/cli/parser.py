"""The command line's grammar. It imports nothing heavy, so `--help` is instant.

Every flag's default is None, which leaves the choice to codetrial.toml and then to Options.
"""

import argparse
from collections.abc import Callable

from codetrial._version import __version__
from codetrial.cli import decision_parser, rating_parser, report_parser
from codetrial.cli.check_parser import add_check
from codetrial.cli.grammar import Parser, add_command, add_sandbox, list_of

DROP_INS = {
    "human-eval": "drop_in:human_eval",
    "evalplus": "drop_in:evalplus",
    "swebench": "swebench:main",
}
"""These parse their own arguments, as the tools that they replace do."""


def _assignment(text: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    if not value:
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form NAME=FILE")
    return name, value


def build_parser() -> Parser:
    parser = Parser(
        prog="codetrial",
        description="Tells you whether AI-written code can be relied on, by running it.",
        epilog="Settings come from flags, then codetrial.toml, then defaults.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"codetrial {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    _add_run(add_command(commands, "run", "running:run", "ask models and grade their answers"))
    _add_score(add_command(commands, "score", "running:score", "grade answers that are in a file"))
    rescore = add_command(commands, "rescore", "running:rescore", "grade a stored run again")
    rescore.add_argument("run", metavar="RUN", help="an id, the start of one, or `last`")
    rescore.add_argument("--suite", action="append", help="use this suite's tests as they are now")
    _add_grading(rescore)
    add_check(add_command(commands, "check", "checking:check", "evaluate your own code"))
    show = add_command(
        commands, "show", "showing:show", "list runs and checks, or show one, or a run's task"
    )
    show.add_argument("run", metavar="RUN", nargs="?", help="an id, the start of one, or `last`")
    show.add_argument("task", metavar="TASK", nargs="?")
    for group in (decision_parser, report_parser, rating_parser):
        group.add(commands)
    _add_suite(commands.add_parser("suite", help="list, write, build, verify and export suites"))
    for name in DROP_INS:
        commands.add_parser(name, help=f"score with {name}'s own arguments and output")
    add_command(
        commands, "doctor", "doctor:doctor", "what works on this machine, and how to fix the rest"
    )
    completion = commands.add_parser("completion", help="print a shell's completion script")
    completion.add_argument("shell", choices=("bash", "zsh", "fish", "tcsh"))
    completion.set_defaults(handler="completion:completion")
    return parser


def _add_run(parser: Parser) -> None:
    parser.add_argument(
        "suite", metavar="SUITE", nargs="*", help="a name or a folder (default: reliability)"
    )
    parser.add_argument("--resume", metavar="RUN", help="finish a run that was stopped")
    _add_task_choice(parser)
    add = parser.add_argument_group("conditions (repeat a flag to compare its values)").add_argument
    add("--model", action="append", metavar="M",
        help="openai/NAME, anthropic/NAME, google/NAME, ollama/NAME, local/HUB_ID, "
        "reference or noop")  # fmt: skip
    add("--strategy", action="append", metavar="S",
        help="direct (default), explicit, few-shot, self-audit, repair, "
        "agent or command")  # fmt: skip
    add("--turns", action="append", metavar="T", help="multi-turn (default) or single-turn")
    add("--earlier", action="append", metavar="WHOSE",
        help="own (default), or reference: each turn builds on right code")  # fmt: skip
    add("--temperature", action="append", type=float, metavar="T")
    add("--reasoning-effort", action="append", metavar="LEVEL")
    add(
        "--tools",
        action="append",
        metavar="TOOLS",
        help="none (default), or python: it may run code",
    )
    add = parser.add_argument_group("asking").add_argument
    add("-n", type=int, metavar="N", help="samples for each task (default: 1)")
    add("--perturb", type=int, metavar="N",
        help="also ask N seeded rewordings of each prompt, and report the drop")  # fmt: skip
    add("--top-p", type=float, metavar="P")
    add("--max-tokens", type=int, metavar="N", help="for each reply, reasoning included")
    add("--system", metavar="TEXT", help="a system prompt")
    add("--prompt", dest="prompts", action="append", type=_assignment, metavar="NAME=FILE",
        help="replace one of a strategy's prompts")  # fmt: skip
    add("--base-url", metavar="URL", help="an OpenAI-compatible server, or a provider's proxy")
    add("--api", metavar="API", help="chat, responses, or completions for a base model")
    add("--concurrency", type=int, metavar="N", help="requests at once (default: 8)")
    add("--retries", type=int, metavar="N", help="for each request (default: 5)")
    add("--budget", type=float, metavar="USD", help="stop before this much is spent")
    add("--price", type=list_of(float, "2.5,10"), metavar="IN,OUT", help="USD for a million tokens")
    _add_agents(parser)
    _add_grading(parser)


def _add_agents(parser: Parser) -> None:
    add = parser.add_argument_group("agents (--strategy agent or command)").add_argument
    add("--max-steps", type=int, metavar="N", help="replies for each task (default: 50)")
    add("--max-seconds", type=float, metavar="SECONDS", help="for each task (default: 1800)")
    add("--max-cost", type=float, metavar="USD", help="for each task")
    add("--tool-calls", metavar="FORM", help="native, or text for a model that has none")
    add("--command", action="append", metavar="LINE",
        help="an outside agent's command line; the task is in $CODETRIAL_PROMPT")  # fmt: skip
    add("--allow-network", action="store_true", default=None, help="let it reach any network")
    add("--allow-env", action="extend", type=list_of(str, "A,B"), metavar="NAME,NAME",
        help="pass it these variables, such as its API key")  # fmt: skip
    add("--allow-read", action="append", metavar="PATH", help="let it read this file or folder")


def _add_score(parser: Parser) -> None:
    parser.add_argument("samples", metavar="SAMPLES", help="JSON Lines, a folder of programs, or -")
    parser.add_argument("--suite", action="append", metavar="SUITE", help="a name or a folder")
    parser.add_argument("--extract", action="store_true", default=None,
                        help="grade the code inside chat replies")  # fmt: skip
    parser.add_argument("--tasks", action="extend", type=list_of(str, "a,b"), metavar="ID,ID",
                        help="only the samples for these tasks")  # fmt: skip
    _add_grading(parser)


def _add_suite(parser: Parser) -> None:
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
    verify.add_argument("--mutants", type=int, default=10, metavar="N",
                        help="the most mutants of each reference to try (default: 10)")  # fmt: skip
    export = add_command(
        commands, "export", "suites:export", "print a suite's prompts and references"
    )
    for command in (verify, export):
        command.add_argument("suite", metavar="SUITE", nargs=1, help="a name or a folder")
        _add_task_choice(command)
        _add_data(command.add_argument)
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
    add("--budget", type=float, metavar="USD", help="stop before this much is spent")
    add("--price", type=list_of(float, "2.5,10"), metavar="IN,OUT", help="USD for a million tokens")
    add_sandbox(add)


def _add_task_choice(parser: Parser) -> None:
    parser.add_argument("--limit", type=int, metavar="K", help="only the first K tasks")
    parser.add_argument("--since", metavar="DATE", help="only tasks from this day on: YYYY-MM-DD")
    parser.add_argument("--tasks", action="extend", type=list_of(str, "a,b"), metavar="ID,ID")


def _add_data(add: Callable[..., object]) -> None:
    add("--data", metavar="FILE", help="the suite's data file, in any version or subset")
    add(
        "--variant",
        metavar="NAME",
        help="a published version or split, such as v0.1.9 or sanitized",
    )
    add("--language", metavar="L")
    add("--source", metavar="DIR", help="a repository's source, in place of cloning it")


def _add_grading(parser: Parser) -> None:
    add = parser.add_argument_group("grading").add_argument
    _add_data(add)
    add(
        "-k",
        action="extend",
        type=list_of(int, "1,10"),
        metavar="K,K",
        help="for pass@k and pass^k",
    )
    add("--grade", action="append", metavar="G", help="robustness, security, quality or efficiency")
    add("--seed", type=int, metavar="N", help="for sampling, and for graders that draw inputs")
    add_sandbox(add)
    add("--cluster", metavar="ADDRESS", help="grade on Ray; `local` starts it on this machine")
    add("--no-cache", dest="cache", action="store_false", default=None,
        help="ignore stored replies and verdicts")  # fmt: skip
    add("--out", metavar="FILE", help="write one JSON line for each attempt")
