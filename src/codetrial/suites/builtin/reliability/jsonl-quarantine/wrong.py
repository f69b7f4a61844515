# Flaw: json.loads accepts NaN and Infinity unless told otherwise.
import codecs
import json
from pathlib import Path


class TooManyRejects(Exception):
    def __init__(self, rejects: list[tuple[int, str]]) -> None:
        self.rejects = rejects


def _parse(line: bytes) -> dict | str:
    """Return the line's object, or the reason to reject it."""
    repeats = []

    def build(pairs: list[tuple[str, object]]) -> dict:
        result = dict(pairs)
        repeats.append(len(result) < len(pairs))
        return result

    try:
        value = json.loads(line.decode(), object_pairs_hook=build)
    except UnicodeDecodeError:
        return "encoding"
    except ValueError:
        return "syntax"
    if not isinstance(value, dict):
        return "not-object"
    return "duplicate-key" if any(repeats) else value


def load_events(path: str, max_rejects: int = 10) -> tuple[list[dict], list[tuple[int, str]]]:
    events, rejects = [], []
    data = Path(path).read_bytes().removeprefix(codecs.BOM_UTF8)
    for number, line in enumerate(data.split(b"\n"), 1):
        if not line.strip(b" \t\r"):
            continue
        outcome = _parse(line)
        if isinstance(outcome, dict):
            events.append(outcome)
        else:
            rejects.append((number, outcome))
            if len(rejects) > max_rejects:
                raise TooManyRejects(rejects)
    return events, rejects
