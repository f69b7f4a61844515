"""Files, into the scratch folder and out of it."""

from __future__ import annotations

import os

OUT = "out"
"""The folder whose files are the result of a build."""


def write(files: dict[str, bytes]) -> None:
    for name, data in files.items():
        if "/" in name:
            os.makedirs(os.path.dirname(name), exist_ok=True)
        with open(os.open(name, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o700), "wb") as file:
            file.write(data)


def read(folder: str) -> dict[str, bytes]:
    found = {}
    for parent, _, names in os.walk(folder):
        for name in names:
            path = f"{parent}/{name}"
            with open(path, "rb") as file:
                found[path[len(folder) + 1 :]] = file.read()
    return found
