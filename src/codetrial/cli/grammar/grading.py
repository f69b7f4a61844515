"""The grammar of `run`, `score` and `rescore`.

Every flag's default is None, which leaves the choice to codetrial.toml and then to Options.
"""

import argparse
from collections.abc import Callable
from typing import Any

from codetrial.cli.grammar.pieces import (
    Parser,
    add_command,
    add_no_gate,
    add_sandbox,
    add_spending,
    list_of,
)


def add(commands: Any) -> None:
    _add_run(add_command(commands, "run", "running:run", "ask models and grade their answers"))
    _add_score(add_command(commands, "score", "running:score", "grade answers that are in a file"))
    rescore = add_command(commands, "rescore", "running:rescore", "grade a stored run again")
    rescore.add_argument("run", metavar="RUN", help="an id, the start of one, or `last`")
    rescore.add_argument("--suite", action="append", help="use this suite's tests as they are now")
    _add_grading(rescore)


def _assignment(text: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    if not value:
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form NAME=FILE")
    return name, value


def _add_run(parser: Parser) -> None:
    parser.add_argument(
        "suite", metavar="SUITE", nargs="*", help="a name or a folder (default: reliability)"
    )
    parser.add_argument("--resume", metavar="RUN", help="finish a run that was stopped")
    add_task_choice(parser)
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
    add_spending(add)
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


def add_task_choice(parser: Parser) -> None:
    parser.add_argument("--limit", type=int, metavar="K", help="only the first K tasks")
    parser.add_argument("--since", metavar="DATE", help="only tasks from this day on: YYYY-MM-DD")
    parser.add_argument("--tasks", action="extend", type=list_of(str, "a,b"), metavar="ID,ID")


def add_data(add: Callable[..., object]) -> None:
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
    add_data(add)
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
    add_no_gate(parser)
