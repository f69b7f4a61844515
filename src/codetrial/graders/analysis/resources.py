"""Files and connections that are left open, or opened with no encoding or time limit."""

import ast
from collections.abc import Iterator

from codetrial.core.findings import Finding
from codetrial.graders.analysis import notes
from codetrial.graders.analysis.names import Module, argument, dotted, last, literal, words

_FILES = words("open io.open")
_MUST_CLOSE = _FILES | words(
    "codecs.open gzip.open bz2.open tarfile.open zipfile.ZipFile socket.socket "
    "socket.create_connection sqlite3.connect psycopg2.connect pymysql.connect "
    "mysql.connector.connect urllib.request.urlopen"
)
_TAKES_OVER = words("closing enter_context append add callback addCleanup register")
_VERBS = words("get post put patch delete head options request")
_TIMEOUT_POSITIONS: dict[str, int | None] = {
    **{f"{client}.{verb}": None for client in ("requests", "requests.Session") for verb in _VERBS},
    "urllib.request.urlopen": 2,
    "socket.create_connection": 1,
    "http.client.HTTPConnection": 2,
    "http.client.HTTPSConnection": None,
    "smtplib.SMTP": 3,
    "smtplib.SMTP_SSL": None,
    "ftplib.FTP": 4,
}


def check(module: Module) -> Iterator[Finding]:
    types = _known_types(module)
    for name, call in module.calls:
        if isinstance(call.func, ast.Attribute):
            owner = call.func.value
            made = _type_of(owner, module) or types.get(dotted(owner))
            name = f"{made}.{call.func.attr}" if made else name
        for rule, message in _problems(name, call, module):
            yield notes.quality(call.lineno, rule, "low", "error-handling", message)


def _known_types(module: Module) -> dict[str, str]:
    """The names that, wherever the file binds them, hold a path or an HTTP session."""
    bound = [(dotted(node.targets[0]), node.value) for node in module.all(ast.Assign)]
    bound += [
        (dotted(node.optional_vars), node.context_expr)
        for node in module.all(ast.withitem)
        if node.optional_vars
    ]
    bound += [(node.arg, node.annotation) for node in module.all(ast.arg) if node.annotation]
    types: dict[str, str] = {}
    for name, value in bound:
        made = _type_of(value, module)
        types[name] = made if name and types.get(name, made) == made else ""
    return types


def _type_of(node: ast.expr, module: Module) -> str:
    name = module.resolve(node.func if isinstance(node, ast.Call) else node)
    return name if name in ("pathlib.Path", "requests.Session") else ""


def _problems(name: str, call: ast.Call, module: Module) -> Iterator[tuple[str, str]]:
    if name in _MUST_CLOSE and _is_left_open(call, module):
        yield "unclosed-resource", f"What `{name}` opens is not closed. Use a `with` block."
    if any(item.arg is None for item in call.keywords):
        return  # The missing argument may be among the ones that are spread.
    if _lacks_encoding(name, call):
        yield "no-encoding", "The encoding depends on the machine. Pass `encoding`."
    if name in _TIMEOUT_POSITIONS:
        timeout = argument(call, _TIMEOUT_POSITIONS[name], "timeout")
        if timeout is None or (isinstance(timeout, ast.Constant) and timeout.value is None):
            yield "no-timeout", f"`{name}` can wait for ever. Pass `timeout`."


def _lacks_encoding(name: str, call: ast.Call) -> bool:
    if name in _FILES or name == "pathlib.Path.open":
        place = int(name in _FILES)
        mode = argument(call, place, "mode")
        text = "r" if mode is None else literal(mode)
        is_text = isinstance(text, str) and "b" not in text
        return is_text and not argument(call, place + 2, "encoding")
    method = call.func.attr if isinstance(call.func, ast.Attribute) else ""
    position = {"read_text": 0, "write_text": 1}.get(method)
    return position is not None and not argument(call, position, "encoding")


def _is_left_open(call: ast.Call, module: Module) -> bool:
    parent = module.parents[call]
    if isinstance(parent, ast.Attribute):
        return parent.attr != "close"
    if isinstance(parent, ast.Call):
        return last(dotted(parent.func)) in (
            "load",
            "reader",
            "DictReader",
            "dump",
            "list",
            "safe_load",
        )
    if isinstance(parent, ast.Assign) and isinstance(parent.targets[0], ast.Name):
        scope, name = module.scope(call), parent.targets[0].id
        uses = (n for n in ast.walk(scope) if isinstance(n, ast.Name) and n.id == name)
        shared = any(isinstance(n, ast.Global) and name in n.names for n in ast.walk(scope))
        return not shared and not any(_hands_over(use, module) for use in uses)
    return isinstance(parent, ast.For | ast.comprehension | ast.Expr)


def _hands_over(use: ast.Name, module: Module) -> bool:
    """It is closed here, or someone else gets it and may close it."""
    parent = module.parents[use]
    if not isinstance(use.ctx, ast.Load):
        return False
    if isinstance(parent, ast.Attribute):
        return parent.attr in ("close", "detach")
    if isinstance(parent, ast.Call):
        name = last(dotted(parent.func))
        return name in _TAKES_OVER or name[:1].isupper() or "close" in name or "wrap" in name
    return isinstance(
        parent, ast.withitem | ast.Return | ast.Yield | ast.Assign | ast.Tuple | ast.keyword
    )
