def _value(raw: str) -> str:
    if not raw.lstrip().startswith(("'", '"')):
        return raw.partition(" #")[0].strip()
    chars = iter(raw.lstrip())
    quote, value = next(chars), ""
    for char in chars:
        if char == quote:
            rest = "".join(chars).strip()
            if rest and not rest.startswith("#"):
                raise ValueError("text after the closing quote")
            return value
        if char == "\\" and quote == '"':
            value += next(chars, "").replace("n", "\n")
        else:
            value += char
    raise ValueError("no closing quote")


def parse_env(text: str) -> dict[str, str]:
    values = {}
    for line in map(str.strip, text.split("\n")):
        if not line or line.startswith("#"):
            continue
        left, equals, raw = line.partition("=")
        name = left.rstrip().removeprefix("export ").lstrip()
        if not (equals and name.isascii() and name.isidentifier()):
            raise ValueError(f"not an assignment: {line}")
        values[name] = _value(raw)
    return values
