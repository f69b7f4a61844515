"""The grammar of `votes`, and the arena's flags for `serve`."""

from typing import Any

from codetrial.cli.grammar.pieces import Parser, add_command, add_spending, model_and_number

FLAGS = (
    "models", "base_url", "price", "max_tokens", "sandbox", "budget", "prompts_per_minute",
)  # fmt: skip
"""Each sets the arena's setting of the same name."""


def add_arena(serve: Parser) -> None:
    add = serve.add_argument_group("the arena", "[arena] in codetrial.toml has more").add_argument
    add("--model", action="append", dest="models", metavar="M",
        help="name two or more (default: two small local models)")  # fmt: skip
    weight = model_and_number(0, float("inf"), "a model and a weight, such as openai/big=2")
    add("--weight", action="append", type=weight, default=[], metavar="M=W",
        help="how often a model is drawn (default: 1)")  # fmt: skip
    add("--base-url", metavar="URL", help="an OpenAI-compatible server")
    add_spending(add, "the most that all this store's battles cost")
    add("--max-tokens", type=int, metavar="N", help="for a reply (default: 8192, or 1024 if local)")
    add("--prompts-per-minute", type=int, metavar="N", help="for each voter (default: 10)")
    add("--sandbox", metavar="LEVEL", help="namespace, landlock, container or none")


def add_votes(commands: Any) -> None:
    add = add_command(
        commands, "votes", "voting:export", "write the arena's votes in BigCodeArena's format"
    ).add_argument
    add("--output", "-o", default="votes.jsonl", metavar="FILE", help="default: votes.jsonl")
    add("--unvoted", action="store_true", help="add battles with no vote, their models hidden")
