import re
from collections.abc import Callable

Read = Callable[[int], bytes]


class UploadError(Exception):
    def __init__(self, reason: str) -> None:
        self.reason = reason


def _exactly(read: Read, size: int) -> bytearray:
    data = bytearray()
    while len(data) < size:
        piece = read(size - len(data))
        if not piece:
            raise UploadError("truncated")
        data += piece
    return data


def _match(pattern: str, text: str) -> re.Match[str]:
    if match := re.fullmatch(pattern, text):
        return match
    raise UploadError("malformed")


def _line(read: Read) -> str:
    line = bytearray()
    while not line.endswith(b"\n"):
        if len(line) == 64:
            raise UploadError("too-large")
        line += _exactly(read, 1)
    return _match(r"([ -~]*)\r\n", line.decode("latin-1"))[1]


def read_upload(read: Read, limit: int) -> tuple[bytes, dict[str, str]]:
    data = bytearray()
    while size := int(_match(r"([0-9a-fA-F]+)(;.*)?", _line(read))[1], 16):
        if len(data) + size > limit:
            raise UploadError("too-large")
        data += _exactly(read, size)
        if _exactly(read, 2) != b"\r\n":
            raise UploadError("malformed")
    trailers = {}
    while line := _line(read):
        name, value = _match(r"([A-Za-z0-9-]+):(.*)", line).groups()
        if name.lower() in trailers:
            raise UploadError("malformed")
        trailers[name.lower()] = value.strip()
    if trailers.get("content-length") not in (None, str(len(data))):
        raise UploadError("length")
    return bytes(data), trailers
