"""Runs a task's checks against its reference, and records the calls that they make."""

from __future__ import annotations

import contextlib
import functools
import inspect
import json
import os
from collections.abc import Callable
from typing import Any

from ..batches import function_from
from ..link import codec
from .oracle import load_reference

_LARGEST_SEED = 1500
_MOST_CALLS = 400
calls: dict[tuple[str, tuple[str, ...], int], dict[str, None]] = {}
"""By function, keywords and number of arguments."""
substitutes: dict[tuple[str, str], Any] = {}
"""Results to hand the checks in place of the reference's, by function and arguments."""


def note(name: str, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> str:
    values = (*arguments, *keywords.values())
    try:
        text = codec.write_data(values)
    except TypeError:
        return ""  # A callback or an object, which cannot be made again.
    if values and len(text) <= _LARGEST_SEED and os.getcwd() not in text and _is_tree(values):
        known = calls.setdefault((name, tuple(keywords), len(values)), {})
        if len(known) < _MOST_CALLS:
            known[text] = None
    return text


def _is_tree(value: Any, depth: int = 0) -> bool:
    """False for a structure that holds itself, or is so deep that it might as well."""
    parts = value.values() if isinstance(value, dict) else value
    nested = isinstance(value, (dict, list, tuple))
    return not nested or (depth < 12 and all(_is_tree(part, depth + 1) for part in parts))


def watch(namespace: dict[str, Any], names: list[str]) -> None:
    """With no names, every public function that the reference defines."""
    depth = 0

    def watched(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def wrapper(*arguments: Any, **keywords: Any) -> Any:
            nonlocal depth
            # What the reference passes to itself may be no valid input.
            text = "" if depth else note(name, arguments, keywords)
            if (name, text) in substitutes:
                return substitutes[name, text]
            depth, namespace[name] = depth + 1, function
            try:
                return function(*arguments, **keywords)
            finally:
                depth, namespace[name] = depth - 1, wrapper

        return wrapper

    for name, value in list(namespace.items()):
        own = getattr(value, "__module__", None) == namespace["__name__"] and name[0] != "_"
        function = inspect.isfunction(inspect.unwrap(value)) if callable(value) else False
        if function and (name in names if names else own):
            if inspect.iscoroutinefunction(value) or inspect.isasyncgenfunction(value):
                continue
            namespace[name] = watched(name, value)


def run_script(task: dict[str, Any], check: dict[str, Any]) -> bool:
    reference = load_reference(task["reference"])
    watch(reference, task["functions"])
    namespace: dict[str, Any] = {"__name__": "tests"}
    with contextlib.suppress(Exception):
        exec(check["helpers"], namespace)
        namespace.update({name: reference[name] for name in check["takes"]})
        exec(check["source"], namespace)
        return True
    return False


def run_cases(task: dict[str, Any], check: dict[str, Any]) -> bool:
    prepare = function_from(check["prepare"], "prepare") or list
    for given in json.loads(check["inputs"]):
        note(check["function"], tuple(prepare(given)), {})
    return True


RUNNERS: dict[str, Callable[..., bool]] = {"script": run_script, "cases": run_cases}
"""By the kind of check. Importing `pytests` adds its own."""
