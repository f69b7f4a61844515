ESCAPES = {code: f"\\u{code:04x}" for code in (*range(0x20), 0x7F, 0x2028, 0x2029)}
ESCAPES |= str.maketrans({'"': '\\"', "\\": "\\\\", "\n": "\\n"})


def _encode(value: object) -> str:
    match value:
        case None:
            return "null"
        case bool() | int():
            return str(value).lower()
        case str():
            return f'"{value.translate(ESCAPES)}"'
        case bytes():
            return _encode(value.hex())
        case set():
            return _encode(sorted(value))
        case list() | tuple():
            return "[" + ",".join(map(_encode, value)) + "]"
        case dict() if all(isinstance(key, str) for key in value):
            keys = sorted(key for key in value if value[key] is not None)
            return "{" + ",".join(f"{_encode(key)}:{_encode(value[key])}" for key in keys) + "}"
    raise TypeError(f"cannot encode this {type(value).__name__}")


def audit_line(event: dict) -> str:
    return _encode(event) + "\n"
