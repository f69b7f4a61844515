import html
import re
from typing import Any

TAG = re.compile(r"\{\{\s*([#/]?)\s*(\w+)\s*\}\}")
Node = tuple[str, str, list["Node"]]


class TemplateError(Exception):
    pass


def _parse(template: str) -> list[Node]:
    body: list[Node] = []
    stack: list[tuple[str, list[Node]]] = []
    position = 0
    for tag in TAG.finditer(template):
        body.append(("text", template[position : tag.start()], []))
        position = tag.end()
        sign, name = tag.groups()
        if sign == "#":
            stack.append((tag[0], body))
            body = []
        elif sign == "/":
            if not stack or stack[-1][0] != name:
                raise TemplateError(f"unexpected end of {name}")
            _, outer = stack.pop()
            outer.append(("loop", name, body))
            body = outer
        else:
            body.append(("value", name, []))
    if stack:
        raise TemplateError("a loop is not closed")
    return [*body, ("text", template[position:], [])]


def _lookup(name: str, scopes: list[dict[str, Any]]) -> Any:
    found = [scope[name] for scope in scopes if name in scope]
    if not found:
        raise TemplateError(f"unknown name {name}")
    return next(filter(None, found), found[0])


def _render(nodes: list[Node], scopes: list[dict[str, Any]]) -> str:
    parts = []
    for kind, text, body in nodes:
        if kind == "text":
            parts.append(text)
            continue
        value = _lookup(text, scopes)
        if value is None:
            continue
        if kind == "value":
            parts.append(html.escape(str(value)))
        else:
            for item in value:
                scopes.insert(0, item)
                parts.append(_render(body, scopes))
    return "".join(parts)


def render(template: str, data: dict[str, Any]) -> str:
    return _render(_parse(template), [data])
