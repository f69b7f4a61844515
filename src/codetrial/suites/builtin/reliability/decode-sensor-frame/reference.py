KEYS = {1: "device", 2: "celsius", 3: "battery"}


class FrameError(ValueError):
    def __init__(self, reason: str) -> None:
        self.reason = reason


def _value(key: str, raw: bytes | bytearray) -> str | float:
    if key == "device" and raw:
        try:
            return raw.decode()
        except UnicodeDecodeError as error:
            raise FrameError("value") from error
    if key == "celsius" and len(raw) == 2:
        return int.from_bytes(raw, "big", signed=True) / 10
    if key == "battery" and len(raw) == 1 and raw[0] <= 100:
        return raw[0]
    raise FrameError("value")


def decode_frame(data: bytes | bytearray) -> dict[str, str | float]:
    if not isinstance(data, bytes | bytearray):
        raise TypeError("data must be bytes")
    if len(data) < 4:
        raise FrameError("truncated")
    if not data.startswith(b"SN"):
        raise FrameError("magic")
    body = data[3:-1]
    if len(body) < data[2]:
        raise FrameError("truncated")
    if len(body) > data[2]:
        raise FrameError("trailing")
    if sum(body) % 256 != data[-1]:
        raise FrameError("checksum")
    fields = {}
    while body:
        if len(body) < 2 or len(body) < 2 + body[1]:
            raise FrameError("overrun")
        tag, end = body[0], 2 + body[1]
        if tag in KEYS:
            if KEYS[tag] in fields:
                raise FrameError("duplicate")
            fields[KEYS[tag]] = _value(KEYS[tag], body[2:end])
        elif tag < 128:
            raise FrameError("tag")
        body = body[end:]
    if "device" not in fields:
        raise FrameError("incomplete")
    return fields
