"""The files of a preview that needs no process: all that the origin serves under its address."""

import functools
import json
import mimetypes
from importlib import resources
from typing import NamedTuple, TypeAlias

_TYPES = {"js": "text/javascript", "mjs": "text/javascript", "woff2": "font/woff2"}


class Resource(NamedTuple):
    data: bytes
    media_type: str


Site: TypeAlias = dict[str, Resource]
"""By path. The page itself has the empty one."""


def resource(name: str, content: str | bytes) -> Resource:
    kind = _TYPES.get(name.rpartition(".")[2]) or mimetypes.guess_type(name)[0] or "text/plain"
    data = content.encode(errors="replace") if isinstance(content, str) else content
    return Resource(data, f"{kind}; charset=utf-8" if kind.startswith("text/") else kind)


@functools.cache
def static(name: str) -> str:
    return resources.files(__package__).joinpath("static", name).read_text(encoding="utf-8")


def page(body: str, *, style: str = "") -> Resource:
    head = (
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>Preview</title><style>{static(style) if style else ''}</style>"
    )
    text = f'<!doctype html><html lang="en"><head>{head}</head><body>{body}</body></html>'
    return resource("index.html", text)


def script(name: str) -> str:
    """One of our own, inline."""
    return f"<script>{static(name)}</script>"


def data_block(value: object) -> str:
    """JSON for our scripts, which no text in it can break out of."""
    text = json.dumps(value).replace("<", "\\u003c")
    return f'<script id="codetrial-data" type="application/json">{text}</script>'
