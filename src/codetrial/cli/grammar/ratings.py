"""The grammar of `rate` and `judge`."""

from collections.abc import Callable
from typing import Any

from codetrial.cli.grammar.pieces import (
    Parser,
    add_command,
    add_spending,
    model_and_number,
    whole_number,
)


def add(commands: Any) -> None:
    _add_rate(add_command(commands, "rate", "rating:rate", "ratings from votes between models"))
    judge = commands.add_parser("judge", help="rank models with a model judge, or measure a judge")
    kinds = judge.add_subparsers(title="commands", metavar="COMMAND", required=True)
    summary = "rank models with no people: run their programs, and have a model judge them"
    _add_rank(add_command(kinds, "rank", "judging:rank_models", summary))
    _add_agree(
        add_command(kinds, "agree", "judging:agree", "measure a judge against people's votes")
    )


def _add_rate(parser: Parser) -> None:
    add = parser.add_argument
    add("votes", metavar="VOTES", nargs="*",
        help="CSV, JSON or JSON Lines, or - (default: the votes cast in `serve`)")  # fmt: skip
    _add_tables(add)
    add("--baseline", metavar="MODEL", help="also give win rates against this model")
    anchor = model_and_number(-1e6, 1e6, "of the form MODEL=RATING")
    add("--anchor", type=anchor, metavar="MODEL=RATING",
        help="shift the scale to fix one rating (default: the mean is 1000)")  # fmt: skip
    add("--resamples", type=whole_number(20, 10_000), metavar="N",
        help="for intervals (default: 500)")  # fmt: skip
    add("--seed", type=whole_number(0, 2**32), default=0, metavar="N", help="for the resamples")


def _add_tables(add: Callable[..., object]) -> None:
    add("--by", action="append", default=[], choices=("language", "environment", "topic"),
        help="also a table for each value of this")  # fmt: skip
    add("--style", action="store_true", help="control for length and Markdown")
    add("--matrix", action="store_true", help="also print each pair's win rate")


def _add_rank(parser: Parser) -> None:
    add = parser.add_argument
    add("--judge", required=True, metavar="M", help="the model that judges")
    add("--model", action="append", metavar="M", help="a model to rank; repeat it for more")
    add("--baseline", metavar="M", help="what each is judged against (default: the first model)")
    add("--prompts", dest="prompt_file", metavar="FILE",
        help="rows of uid, instruction and category (default: the 60 built in)")  # fmt: skip
    add("--answers", action="append", default=[], metavar="FILE",
        help="answers made elsewhere, whose models are then not asked")  # fmt: skip
    add("--evidence", choices=("with", "without"), default="with",
        help="whether the programs are run (default: with)")  # fmt: skip
    add("--temperature", action="append", type=float, metavar="T", help="for the models ranked")
    add("--max-tokens", type=int, metavar="N", help="for each answer")
    add("--judge-base-url", metavar="URL", help="where the judge's differs from --base-url")
    _add_tables(add)
    _add_judging(parser, "prompts")


def _add_agree(parser: Parser) -> None:
    add = parser.add_argument
    add("votes", metavar="VOTES", nargs="*",
        help="people's votes (default: those cast in `serve`)")  # fmt: skip
    add("--judge", metavar="M", help="a model to ask about each pair, in both orders")
    add("--verdicts", action="append", default=[], metavar="FILE",
        help="a judge's verdicts that were made elsewhere, in the form of votes")  # fmt: skip
    add("--evidence", choices=("with", "without", "both"), default="both",
        help="whether the judge sees what the programs did (default: both)")  # fmt: skip
    add("--max-tokens", type=int, metavar="N", help="for each of the judge's replies")
    _add_judging(parser, "pairs")


def _add_judging(parser: Parser, unit: str) -> None:
    add = parser.add_argument_group("judging").add_argument
    add("--limit", type=int, metavar="K", help=f"only the first K {unit}")
    add("--no-screenshots", dest="screenshots", action="store_false", help="send no images")
    add("--out", metavar="FILE", help="write the verdicts, with the judge's words, as JSON Lines")
    add("--base-url", metavar="URL", help="an OpenAI-compatible server, or a provider's proxy")
    add_spending(add)
    add("--concurrency", type=int, metavar="N", help="requests at once (default: 8)")
    add("--retries", type=int, metavar="N", help="for each request (default: 5)")
    add("--workers", type=int, metavar="N", help="programs run at once")
    add("--sandbox", metavar="LEVEL", help="namespace, landlock or none (default: the best here)")
    add("--no-cache", dest="cache", action="store_false", default=None,
        help="ignore stored replies and runs")  # fmt: skip
