"""What code does with the errors that it catches."""

import ast
import re
from collections.abc import Iterator, Mapping

from codetrial.core.findings import Finding, Severity
from codetrial.graders.analysis import notes
from codetrial.graders.analysis.names import Function, Module, dotted, last, literal, words

_BROAD = words("Exception BaseException")
# Catching one of these asks a question ("is it there?"); it hides no failure.
_EXPECTED = words(
    "ImportError ModuleNotFoundError StopIteration StopAsyncIteration KeyError IndexError "
    "LookupError AttributeError NameError FileNotFoundError FileExistsError ProcessLookupError "
    "KeyboardInterrupt SystemExit GeneratorExit CancelledError EOFError Empty Full BlockingIOError "
    "InterruptedError BrokenPipeError NotImplementedError UnsupportedOperation DoesNotExist "
    "PackageNotFoundError WebSocketDisconnect"
)
_CLEANS_UP = words("close shutdown unlink remove rmdir kill terminate flush")
_TIMEOUTS = words("TimeoutError TimeoutExpired timeout")
_WAITS = words("wait accept recv recvfrom")
_EMPTY_TYPES = words("dict list set tuple")
_ERROR_TEXT = re.compile(
    r"\s*(an? )?(error|failed|failure|exception)\b( occurred|\s*:|\s+to\b)", re.I
)


def _note(
    node: ast.stmt | ast.expr | ast.ExceptHandler, rule: str, severity: Severity, message: str
) -> Finding:
    return notes.quality(node.lineno, rule, severity, "error-handling", message)


def check(module: Module, comments: Mapping[int, str]) -> Iterator[Finding]:
    for handler in module.all(ast.ExceptHandler):
        yield from _handler(handler, module, comments)
    for name, call in module.calls:
        if name == "contextlib.suppress" and any(dotted(item) in _BROAD for item in call.args):
            message = "Every error here is swallowed. Name the ones that are expected."
            yield _note(call, "swallowed-error", "medium", message)
    for node in module.all(ast.Return):
        if _returns_error_text(node, module):
            message = (
                "The error is returned as a string, which callers take for a result. Raise it."
            )
            yield _note(node, "error-as-string", "low", message)


def _handler(
    handler: ast.ExceptHandler, module: Module, comments: Mapping[int, str]
) -> Iterator[Finding]:
    caught = {last(dotted(node)) for node in getattr(handler.type, "elts", [handler.type])}
    broad = handler.type is None or bool(caught & _BROAD)
    if handler.type is None:
        message = "A bare `except` also catches Ctrl-C and exits. Name the errors to catch."
        yield _note(handler, "bare-except", "medium", message)
    inside = [node for statement in handler.body for node in ast.walk(statement)]
    if any(isinstance(node, ast.Raise) for node in inside):
        return
    uses_error = any(isinstance(node, ast.Name) and node.id == handler.name for node in inside)
    silent = all(_says_nothing(statement) for statement in handler.body) and not uses_error
    message = "The error is swallowed. Handle it, log it or let it rise."
    if broad and (silent or _only_blanks(handler, module)):
        yield _note(handler, "swallowed-error", "medium", message)
    elif broad and handler.type is not None:
        message = "This also catches the errors that nobody expected. Name the ones to catch."
        yield _note(handler, "broad-except", "low", message)
    elif not broad and all(map(_is_empty, handler.body)) and not caught <= _EXPECTED:
        lines = range(handler.lineno, (handler.end_lineno or 0) + 1)
        excused = any(line in comments for line in lines) or _is_an_attempt(handler, module)
        excused = excused or (caught <= _TIMEOUTS and _only_waits(handler, module))
        yield _note(handler, "swallowed-error", "low" if excused else "medium", message)


def _is_empty(node: ast.stmt) -> bool:
    is_constant = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_constant or isinstance(node, ast.Pass)


def _says_nothing(node: ast.stmt) -> bool:
    if isinstance(node, ast.Return):
        return _is_blank(node.value)
    return _is_empty(node) or isinstance(node, ast.Continue | ast.Break)


def _is_blank(value: ast.expr | None) -> bool:
    if isinstance(value, ast.Constant):
        return not (isinstance(value.value, str) and value.value)
    if isinstance(value, ast.Dict):
        return not value.keys
    if isinstance(value, ast.Tuple):
        return all(map(_is_blank, value.elts))
    if isinstance(value, ast.Call):
        return dotted(value.func) in _EMPTY_TYPES and not (value.args or value.keywords)
    return value is None or (isinstance(value, ast.List) and not value.elts)


def _only_blanks(handler: ast.ExceptHandler, module: Module) -> bool:
    """It puts an empty value in place of the result. That is usual for an optional import."""
    tried = ast.iter_child_nodes(module.parents[handler])
    return not any(isinstance(node, ast.Import | ast.ImportFrom) for node in tried) and all(
        (isinstance(node, ast.Assign) and _is_blank(node.value) and literal(node.value) is not True)
        or _says_nothing(node)
        for node in handler.body
    )


def _only_waits(handler: ast.ExceptHandler, module: Module) -> bool:
    """That the time runs out is one of a wait's two ordinary ends."""
    block = module.parents[handler]
    assert isinstance(block, ast.Try | ast.TryStar)
    calls = (node for node in ast.walk(block.body[0]) if isinstance(node, ast.Call))
    outermost = next(calls, None)
    if outermost and last(dotted(outermost.func)) == "wait_for":
        # It also limits real work, whose loss is not ordinary.
        outermost = next(calls, None)
    return outermost is not None and last(dotted(outermost.func)) in _WAITS


def _is_an_attempt(handler: ast.ExceptHandler, module: Module) -> bool:
    """One way is tried and the code goes on to the next, or it is only tidying up."""
    block = module.parents[handler]
    assert isinstance(block, ast.Try | ast.TryStar)
    final = block.body[-1]
    if isinstance(final, ast.Return):
        scope = module.scope(block)
        return not (isinstance(scope, Function) and scope.body[-1] is block)
    if isinstance(final, ast.Assign) and _has_default(dotted(final.targets[0]), block, module):
        return True
    call = final.value if isinstance(final, ast.Expr) else None
    tidies = isinstance(call, ast.Call) and last(dotted(call.func)) in _CLEANS_UP
    return bool(block.orelse) or isinstance(final, ast.Break) or (tidies and len(block.body) == 1)


def _has_default(name: str, block: ast.stmt, module: Module) -> bool:
    scope = module.scope(block)
    earlier = (node for node in module.all(ast.Assign) if node.lineno < block.lineno)
    return any(dotted(n.targets[0]) == name != "" and module.scope(n) is scope for n in earlier)


def _returns_error_text(node: ast.Return, module: Module) -> bool:
    value, scope = node.value, module.scope(node)
    if value is None or not isinstance(scope, Function) or scope.decorator_list:
        return False  # A view's text is its response.
    value = _just_assigned(node, module) or value
    text = _leading_text(value)
    if (
        text is None
        or scope.name.startswith("__")
        or re.search("format|message|descri", scope.name)
    ):
        return False
    handler = next(
        (up for up in module.ancestors(node) if isinstance(up, ast.ExceptHandler | Function)), None
    )
    if not isinstance(handler, ast.ExceptHandler):
        return bool(_ERROR_TEXT.match(text))
    uses_error = any(isinstance(n, ast.Name) and n.id == handler.name for n in ast.walk(value))
    return uses_error or bool(
        re.search(r"error|fail|invalid|not found|cannot|could not", text, re.I)
    )


def _just_assigned(node: ast.Return, module: Module) -> ast.expr | None:
    """What the same handler stored in the variable that it returns."""
    handler = module.parents[node]
    if not isinstance(handler, ast.ExceptHandler) or not isinstance(node.value, ast.Name):
        return None
    stores = (item for item in reversed(handler.body) if isinstance(item, ast.Assign))
    return next((item.value for item in stores if dotted(item.targets[0]) == node.value.id), None)


def _leading_text(node: ast.expr) -> str | None:
    """How a string expression begins; None for what is not known to be a string."""
    match node:
        case ast.JoinedStr(values=[first, *_]):
            return str(literal(first) or "")
        case ast.BinOp(left=inner) | ast.Call(func=ast.Attribute(value=inner, attr="format")):
            return _leading_text(inner)
        case ast.Call(func=ast.Name(id="str" | "repr")):
            return ""
        case ast.Constant(value=str(text)):
            return text
    return None
