import codecs
from pathlib import Path

MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


class DocumentError(Exception):
    def __init__(self, reason: str, offset: int | None = None) -> None:
        self.reason = reason
        self.offset = offset


def read_document(path: str) -> str:
    if not isinstance(path, str):
        raise TypeError("path must be a str")
    try:
        data = Path(path).read_bytes()
        encoding = next((name for mark, name in MARKS.items() if data.startswith(mark)), "utf-8")
        return data.decode(encoding).removeprefix("\ufeff")
    except FileNotFoundError as error:
        raise DocumentError("missing") from error
    except OSError as error:
        raise DocumentError("unreadable") from error
    except UnicodeDecodeError as error:
        raise DocumentError("encoding", error.start) from error
