"""Makes a recorded call's arguments, which are no secret, beside the answer.

They are then the real things: a callback, a native number, an instance of the answer's own class.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

HOME = "tests"


def define(given: str, setup: str, answer: dict[str, Any]) -> dict[str, Any]:
    """The names for a call's expressions. Given classes and sentinels are the answer's copies."""
    names: dict[str, Any] = {"__name__": HOME}
    exec(compile(given, "<given>", "exec", dont_inherit=True), names)
    for name, value in names.items():
        homes = (getattr(value, "__module__", None), type(value).__module__)
        if name in answer and (HOME in homes or type(value) is object):
            names[name] = answer[name]
    exec(compile(setup, "<setup>", "exec", dont_inherit=True), names)
    return names


def evaluate_arguments(text: str, names: dict[str, Any]) -> tuple[tuple[Any, ...], dict[str, Any]]:
    arguments, keywords = eval(f"(lambda *_args, **_named: (_args, _named))({text}\n)", names)
    return arguments, keywords


def prepare(
    module: str, function: str, text: str, given: str, setup: str
) -> tuple[Callable[[], Any], Callable[[], Any]]:
    """The call, ready to be made, and a way to see its arguments afterwards."""
    answer = vars(sys.modules[module])
    arguments, keywords = evaluate_arguments(text, define(given, setup, answer))
    return lambda: answer[function](*arguments, **keywords), lambda: arguments
