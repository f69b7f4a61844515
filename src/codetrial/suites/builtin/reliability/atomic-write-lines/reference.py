import os
import tempfile
from collections.abc import Iterable


def write_lines(path: str, lines: Iterable[str], encoding: str = "utf-8") -> int:
    if isinstance(lines, str | bytes):
        raise TypeError("lines must be an iterable of lines")
    count = 0
    with tempfile.TemporaryDirectory(dir=os.path.dirname(os.path.abspath(path))) as folder:
        draft = os.path.join(folder, "draft")
        with open(draft, "w", encoding=encoding, newline="") as file:
            for line in lines:
                if not isinstance(line, str):
                    raise TypeError("each line must be a str")
                if "\n" in line or "\r" in line:
                    raise ValueError("a line must not contain a line break")
                file.write(line + "\n")
                count += 1
        os.replace(draft, path)
    return count
