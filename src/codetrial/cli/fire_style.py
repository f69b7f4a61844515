"""Reads arguments as Python Fire does, which is how human-eval and EvalPlus take theirs."""

from collections.abc import Sequence
from typing import Any, TypeVar

import msgspec

from codetrial.core.errors import InputError

T = TypeVar("T", bound=msgspec.Struct)
_OURS = ("extract", "cache", "sandbox")
"""These take no position and no letter, so that those stay as the other tools have them."""


def parse(arguments: Sequence[str], kind: type[T]) -> T:
    fields = {field.name: field for field in msgspec.structs.fields(kind)}
    values: dict[str, Any] = {}
    positional, words = [], list(reversed(arguments))
    while words:
        word = words.pop()
        if not _is_flag(word):
            positional.append(word)
            continue
        flag, equals, value = word.partition("=")
        name, negated = _field(flag, list(fields))
        if fields[name].type is bool:
            if not equals and words and words[-1].lower() in ("true", "false", "1", "0"):
                equals, value = "=", words.pop()
            values[name] = value if equals else not negated
        elif equals or (words and not _is_flag(words[-1])):
            values[name] = value if equals else words.pop()
        else:
            raise InputError(f"{flag} needs a value.")
    free = [name for name in fields if name not in values and name not in _OURS]
    if len(positional) > len(free):
        raise InputError(f"{positional[len(free)]!r} is one argument too many.")
    values |= dict(zip(free, positional, strict=False))
    for name, field in fields.items():
        if field.required and name not in values:
            raise InputError(f"--{name} is missing. Add --help to see the arguments.")
    return kind(**{name: _typed(name, value, fields[name].type) for name, value in values.items()})


def usage(command: str, kind: type[msgspec.Struct]) -> str:
    fields = msgspec.structs.fields(kind)
    flags = [f"  --{f.name}" + ("" if f.required else f" (default: {f.default})") for f in fields]
    first = " ".join(field.name.upper() for field in fields if field.required)
    return "\n".join([f"usage: codetrial {command} {first} [flags]", "", *flags])


def _is_flag(word: str) -> bool:
    return word.startswith("-") and word.lstrip("-")[:1].isalpha()


def _field(flag: str, names: list[str]) -> tuple[str, bool]:
    name = flag.lstrip("-").replace("-", "_")
    if name in names:
        return name, False
    if name.startswith("no") and (rest := name[2:].lstrip("_")) in names:
        return rest, True
    by_letter = [each for each in names if each[0] == name and each not in _OURS]
    if len(by_letter) == 1:
        return by_letter[0], False
    known = ", ".join(f"--{each}" for each in by_letter or names)
    raise InputError(f"{flag} is not one of {known}. To ask a model, use `codetrial run`.")


def _typed(name: str, value: Any, kind: Any) -> Any:
    if isinstance(value, str):
        quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "'\""
        value = None if value == "None" else value[1:-1] if quoted else value
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError:
        raise InputError(f"--{name} cannot be {value!r}. Add --help to see its default.") from None
