"""The command that repeats a run, wherever it is typed."""

import argparse
from collections.abc import Iterator

from codetrial.cli.console import given_options, options_from
from codetrial.cli.parser import build_parser
from codetrial.core.options import Options, find_config

_STORED = ("suite", "data", "variant")
"""`rescore` takes these from the run, whatever codetrial.toml says."""


def full_command(arguments: argparse.Namespace) -> tuple[str, ...]:
    """As it was typed, with a flag for each setting that came from codetrial.toml."""
    typed: tuple[str, ...] = arguments.command_line
    if find_config() is None or getattr(arguments, "resume", None):
        return typed
    options, defaults = options_from(arguments), Options()
    settled = {*given_options(arguments), *(_STORED if typed[1] == "rescore" else ())}
    positional: list[str] = []
    flags: list[str] = []
    for action in _actions(typed[1]):
        if action.dest in settled or action.dest not in Options.__struct_fields__:
            continue
        value = getattr(options, action.dest)
        if value != getattr(defaults, action.dest):
            settled.add(action.dest)
            (flags if action.option_strings else positional).extend(_words(action, value))
    end = typed.index("--") if "--" in typed else len(typed)
    return (*typed[:2], *positional, *typed[2:end], *flags, *typed[end:])


def _actions(command: str) -> list[argparse.Action]:
    actions = build_parser(command)._actions
    (commands,) = (a for a in actions if isinstance(a, argparse._SubParsersAction))
    parser: argparse.ArgumentParser = commands.choices[command]
    return parser._actions


def _words(action: argparse.Action, value: object) -> Iterator[str]:
    if action.nargs == 0:
        yield action.option_strings[-1]
        return
    if isinstance(value, dict):
        value = tuple(f"{name}={item}" for name, item in value.items())
    items = [str(item) for item in (value if isinstance(value, tuple) else (value,))]
    if "," in str(action.metavar):
        items = [",".join(items)]
    for item in items:
        flag = action.option_strings[-1:]
        yield from [f"{flag[0]}={item}"] if flag and item.startswith("-") else [*flag, item]
