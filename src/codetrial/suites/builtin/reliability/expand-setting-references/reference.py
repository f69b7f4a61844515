from collections.abc import Callable, Generator

# Yields the names that it needs, is sent their values, and returns its text.
Expansion = Generator[str, str | None, str]


def _reference(body: str) -> Expansion:
    found = False
    for option in body.split("|"):
        value = option[1:] if option.startswith("=") else (yield option)
        if value:
            return value
        found = found or value is not None
    if not found:
        raise KeyError(body)
    return ""


def _text(text: str) -> Expansion:
    result = ""
    while text:
        plain, dollar, text = text.partition("$")
        result += plain
        if text.startswith("{"):
            body, brace, text = text[1:].partition("}")
            if not brace:
                raise ValueError("unclosed reference")
            result += yield from _reference(body)
        else:
            result += dollar
            text = text.removeprefix("$")
    return result


def expand(template: str, lookup: Callable[[str], str | None]) -> str:
    values: dict[str | None, str | None] = {}
    active: dict[str | None, Expansion] = {None: _text(template)}
    value = None
    while active:
        try:
            name = next(reversed(active.values())).send(value)
        except StopIteration as done:
            finished, _ = active.popitem()
            value = values[finished] = done.value
            continue
        if name in active:
            raise ValueError(f"{name} needs itself")
        if name not in values:
            values[name] = None
            if (raw := lookup(name)) is not None:
                active[name] = _text(raw)
        value = values[name]
    return value
