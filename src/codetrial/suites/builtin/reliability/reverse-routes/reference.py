import re
from urllib.parse import quote, unquote, urlencode

PLACEHOLDER = re.compile(r"<(?:(int|path):)?(\w+)>")
SHAPES = {"": "[^/]+", "int": "[0-9]+", "path": ".+"}


def _fill(pattern: str, values: dict[str, str | int]) -> str:
    return PLACEHOLDER.sub(
        lambda slot: quote(str(values[slot[2]]), safe="/" if slot[1] == "path" else ""), pattern
    )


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

    def url_for(self, name: str, params: dict[str, str | int]) -> str:
        patterns = [pattern for route, pattern in self._routes if route == name]
        for pattern in sorted(patterns, key=lambda text: -len(PLACEHOLDER.findall(text))):
            keys = {key for _, key in PLACEHOLDER.findall(pattern)}
            if not keys <= params.keys():
                continue
            values = {key: params[key] for key in keys}
            path = _fill(pattern, values)
            if self.resolve(path) == (name, values):
                query = urlencode([(key, params[key]) for key in sorted(params.keys() - keys)])
                return f"{path}?{query}" if query else path
        raise LookupError(name)
