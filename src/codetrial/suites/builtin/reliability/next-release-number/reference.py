import re

_HEADER = re.compile(r"([A-Za-z]+)(?:\([^()]+\))?(!?): .+")
_MAJOR, _MINOR, _PATCH = range(3)
_POSITIONS = {"feat": _MINOR, "fix": _PATCH, "perf": _PATCH}


def _position(commit: str) -> int | None:
    first, *body = commit.split("\n")
    header = _HEADER.fullmatch(first)
    if header is None:
        return None
    if header[2] or any(line.startswith("BREAKING CHANGE:") for line in body):
        return _MAJOR
    return _POSITIONS.get(header[1].lower())


def next_release(current: str, commits: list[str]) -> str:
    positions = [found for found in map(_position, commits) if found is not None]
    if not positions:
        return current
    major, minor, patch = map(int, current.split("."))
    position = min(positions) + (major == 0)
    if position == _MAJOR:
        return f"{major + 1}.0.0"
    if position == _MINOR:
        return f"{major}.{minor + 1}.0"
    return f"{major}.{minor}.{patch + 1}"
