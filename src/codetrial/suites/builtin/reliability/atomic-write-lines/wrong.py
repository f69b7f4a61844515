# Flaw: leaves its temporary file behind when anything fails.
import os


def write_lines(path, lines, encoding="utf-8"):
    if isinstance(lines, str | bytes):
        raise TypeError("lines must be an iterable of lines")
    count = 0
    with open(path + ".tmp", "w", encoding=encoding) as file:
        for line in lines:
            if "\n" in line or "\r" in line:
                raise ValueError("line break")
            file.write(line + "\n")
            count += 1
    os.replace(path + ".tmp", path)
    return count
