# Ranks by segment but still breaks ties by the pattern's text, not by the order of adding.
from urllib.parse import unquote


class NotFound(Exception):
    pass


class NotAllowed(Exception):
    def __init__(self, allowed: list[str]) -> None:
        super().__init__(allowed)
        self.allowed = allowed


def _bind(pattern: list[str], segments: list[str]) -> dict[str, str] | None:
    params = {}
    for index, (part, segment) in enumerate(zip(pattern, segments, strict=False)):
        if part.startswith("*"):
            return params | {part[1:]: "/".join(segments[index:])}
        if part.startswith(":") and segment:
            params[part[1:]] = segment
        elif part != segment:
            return None
    return params if len(pattern) == len(segments) else None


def _rank(pattern: list[str]) -> list[tuple[bool, bool]]:
    return [(part.startswith("*"), part.startswith(":")) for part in pattern]


class Router:
    def __init__(self) -> None:
        self._routes: list[tuple[list[str], str, str]] = []

    def add(self, method: str, pattern: str, name: str) -> None:
        self._routes.append((pattern.split("/"), method, name))
        self._routes.sort(key=lambda route: (_rank(route[0]), route[0]))

    def match(self, method: str, path: str) -> tuple[str, dict[str, str]]:
        segments = [unquote(segment) for segment in path.split("/")]
        allowed = set()
        for pattern, route_method, name in self._routes:
            params = _bind(pattern, segments)
            if params is None:
                continue
            if route_method == method:
                return name, params
            allowed.add(route_method)
        if allowed:
            raise NotAllowed(sorted(allowed))
        raise NotFound(path)
