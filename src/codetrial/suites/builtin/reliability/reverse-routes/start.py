import re
from urllib.parse import unquote

PLACEHOLDER = re.compile(r"<(?:(int|path):)?(\w+)>")
SHAPES = {"": "[^/]+", "int": "[0-9]+", "path": ".+"}


class Routes:
    def __init__(self) -> None:
        self._routes: list[tuple[str, str]] = []

    def add(self, name: str, pattern: str) -> None:
        self._routes.append((name, pattern))

    def resolve(self, path: str) -> tuple[str, dict[str, str | int]] | None:
        for name, pattern in reversed(self._routes):
            slots = PLACEHOLDER.findall(pattern)
            regex = PLACEHOLDER.sub(lambda slot: f"({SHAPES[slot[1] or '']})", re.escape(pattern))
            if match := re.fullmatch(regex, path.rstrip("/") or "/"):
                return name, {
                    key: int(text) if kind == "int" else unquote(text)
                    for (kind, key), text in zip(slots, match.groups(), strict=True)
                }
        return None
