"""Pieces that the commands' parsers share."""

import argparse
from collections.abc import Callable
from typing import Any

Parser = argparse.ArgumentParser


def list_of(kind: Callable[[str], Any], example: str) -> Callable[[str], list[Any]]:
    def parse(text: str) -> list[Any]:
        try:
            if items := [kind(item.strip()) for item in text.split(",") if item.strip()]:
                return items
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"{text!r} is not a list such as {example}")

    return parse


def whole_number(lowest: int, highest: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if text.isascii() and text.isdigit() and lowest <= int(text) <= highest:
            return int(text)
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, {lowest} to {highest}")

    return parse


def model_and_number(lowest: float, highest: float, form: str) -> Callable[[str], Any]:
    def parse(text: str) -> tuple[str, float]:
        model, _, number = text.rpartition("=")
        try:
            if model and lowest <= float(number) < highest:
                return model, float(number)
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"{text!r} is not {form}")

    return parse


def add_command(commands: Any, name: str, handler: str, summary: str) -> Parser:
    description = f"{summary[0].upper()}{summary[1:]}."
    parser: Parser = commands.add_parser(
        name, help=summary, description=description, allow_abbrev=False
    )
    parser.set_defaults(handler=handler)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    return parser


def add_no_gate(parser: Parser) -> None:
    parser.add_argument(
        "--no-gate", dest="gate", action="store_false", help="ignore [gate] in codetrial.toml"
    )


def add_spending(
    add: Callable[..., object], budget: str = "stop before this much is spent"
) -> None:
    add("--budget", type=float, metavar="USD", help=budget)
    add("--price", type=list_of(float, "2.5,10"), metavar="IN,OUT", help="USD for a million tokens")


def add_sandbox(add: Callable[..., object]) -> None:
    add("--workers", type=int, metavar="N", help="sandboxes at once (default: one for each core)")
    add("--timeout", type=float, metavar="SECONDS", help="CPU time (default: the suite's own)")
    add("--memory", type=int, metavar="MB")
    add("--sandbox", metavar="LEVEL", help="namespace, landlock, container or none")
