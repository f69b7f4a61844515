"""What the functions that this file does not define do with their arguments."""

import re
from dataclasses import replace

from codetrial.graders.analysis.names import words
from codetrial.graders.analysis.taint import sanitisers, sources, strings
from codetrial.graders.analysis.taint.call import Call
from codetrial.graders.analysis.taint.sources import PATH
from codetrial.graders.analysis.taint.values import (
    CLEAN,
    HOLE,
    Kind,
    Origin,
    State,
    Value,
    container,
    join_all,
    mix,
    unknown,
)

_CLEANING_NAME = re.compile(
    r"(^|_)(saniti[sz]ed?|escaped?|validated?|clean|quote|secure|safe)(_|$)"
)
_KEEPS_THE_WHOLE = words(
    "str bytes bytearray strip lstrip rstrip lower upper casefold title capitalize encode decode "
    "compile getvalue "
    "copy deepcopy dedent expanduser expandvars fspath as_posix with_suffix geturl keys "
    "list tuple set frozenset sorted reversed iter cast ljust rjust zfill center StringIO BytesIO"
)
_NORMALISES = words("realpath abspath normpath resolve")
_DECODES = words("unquote unquote_plus unescape b64decode urlsafe_b64decode unhexlify fromhex")
_PASSES_ON = re.compile(
    r"(json|base64|os\.path|urllib\.parse|shlex|textwrap|zlib|gzip|codecs|itertools|string|re|ast"
    r"|yaml|tornado\.escape)\b"
    r"|(dict|next|min|max|filter|format|urlparse|urlsplit|urljoin|getattr)$"
)
_LOOKS_UP = re.compile(
    r"(get|find|fetch|filter|query|load|lookup|select|search|execute|read|open|create|connect)"
    r"(_.*|one|all|many)?$|(urlopen|post|request|run|check_output|Popen|popen|listdir|exclude|where)$"
)

_HARMLESS_MODULES = ("datetime.", "time.", "uuid.", "math.", "random.", "secrets.", "tempfile.")
_BINDS_PARAMETERS = words("values bindparams params limit offset insert update delete having")
_PATH_TYPES = words("Path PurePath PosixPath PurePosixPath")
_LISTS = words("list sorted reversed set frozenset")


def result(call: Call, state: State) -> Value:
    for model in (
        sources.called,
        _template,
        sanitisers.by_pattern,
        sanitisers.by_name,
        _text,
        _path,
    ):
        if (value := model(call)) is not None:
            return value
    return _collection(call, state) or _same_data(call, state) or _anything_else(call, state)


def _template(call: Call) -> Value | None:
    """Jinja on its own, unlike under a framework, escapes nothing unless it is told to."""
    if call.name == "jinja2.Template" and "autoescape" not in call.named:
        text = call.first.exact_text
        if text and not re.search(r"\|\s*(e|escape|tojson|int)\b|autoescape", text):
            return Value(name="<unescaped>", text=text)
    if call.name == "<unescaped>.render":
        return strings.concatenate([call.receiver, *call.arguments])
    return None


def _text(call: Call) -> Value | None:
    receiver = call.receiver
    if call.method in ("format", "format_map", "substitute", "safe_substitute"):
        if receiver.name == "<response>":
            return receiver
        if call.name != "format":
            return strings.braces(receiver, call.positional, call.named)
    if call.method == "join" and len(call.positional) == 1 and not call.name.endswith("path.join"):
        items = [value for _, value in call.first.items or ()]
        if call.first.name == "dict" and call.first.items is not None:
            return Value(name="str")
        parts = [part for item in items for part in (receiver, item)][1:]
        return strings.concatenate(parts or [call.first, mix([receiver])])
    if call.method == "replace" and len(call.positional) >= 2 and call.name != "os.replace":
        return _replaced(receiver, call.positional[0], call.positional[1])
    if call.method in _DECODES:
        # Decoding can bring back whatever an earlier step removed.
        return Value(frozenset(t._replace(safe=Kind.NONE) for t in mix(call.data).taints))
    return None


def _replaced(text: Value, old: Value, new: Value) -> Value:
    removed = old.exact_text if old.exact_text and old.exact_text not in (new.text or "") else ""
    kinds = {"\n": Kind.LOG | Kind.HEADER, "<": Kind.HTML, "/": Kind.PATH}.get(removed, Kind.NONE)
    if old.text in ("'", '"', "`") and new.text == old.text * 2:
        kinds = Kind.SQL
    return mix([text.made_safe(kinds), strings.spliced(new)], "str", text.text)


def _path(call: Call) -> Value | None:
    parts = call.data
    is_path = call.method in _PATH_TYPES or call.receiver.name == PATH
    if call.method in _PATH_TYPES or call.method == "joinpath" or call.name.endswith("path.join"):
        return joined_path(parts, PATH if is_path or call.method == "joinpath" else "str")
    if call.method in _NORMALISES:
        return mix(parts, PATH if call.method == "resolve" else "str").made_safe(Kind.NORMALISED)
    return None


def joined_path(parts: list[Value], name: str) -> Value:
    """Only what follows the first part can escape from a folder."""
    return mix([*parts[:1], *map(strings.spliced, parts[1:])], name)


def _collection(call: Call, state: State) -> Value | None:
    receiver = call.receiver
    if call.method in ("get", "pop", "getlist", "getone", "setdefault") and call.positional:
        if receiver.items is not None or receiver.name in ("dict", "list") or not receiver.taints:
            return join_all([subscript(receiver, call.first, state), *call.positional[1:2]])
        if any(taint.origin for taint in receiver.taints) and not _is_service(call):
            return mix([subscript(receiver, call.first, state), *call.positional[1:2]])
    if call.method in ("items", "values") and not call.arguments:
        values = (
            join_all(v for _, v in receiver.items)
            if receiver.items
            else state.entry(receiver, "value")
        )
        pair = container("tuple", [(0, state.element(receiver)), (1, values)])
        return container("list", [(None, pair if call.method == "items" else values)])
    if call.name.endswith("path.splitext"):
        stem, extension = (state.part(call.first, f"splitext()[{n}]") for n in (0, 1))
        extension = extension.made_safe(Kind.PATH)  # It cannot hold a separator.
        return container("tuple", [(0, stem), (1, extension)])
    if call.name in ("enumerate", "zip"):
        columns = [CLEAN, call.first] if call.name == "enumerate" else call.positional
        row = container("tuple", enumerate(state.element(column) for column in columns))
        return container("list", [(None, row)])
    if call.method == "StringIO" and not call.arguments:
        return Value(name="<buffer>", text="")
    if call.name in ("list", "set") and not call.arguments:
        return container("list", [])
    if call.name == "dict" and not call.positional:
        return container("dict", call.named.items())
    return _words(call) if call.method == "split" else None


def _words(call: Call) -> Value | None:
    """A command line split into arguments, which still begins with its program."""
    text = (call.first if call.name == "shlex.split" else call.receiver).text
    if not text or text.startswith(HOLE):
        return None
    program = Value(text=text.partition(" ")[0])
    return container("list", [(0, program), (None, mix(call.data))])


def _is_service(call: Call) -> bool:
    return bool(
        re.search(r"objects|query|session$|client|cache|db|redis|repo", call.written_receiver)
    )


def subscript(owner: Value, key: Value, state: State) -> Value:
    """The key chooses the result but is no part of it, so a fixed table is an allow-list."""
    known = key.exact_text if key.text is not None else key.constant
    if owner.items is None:
        is_key = key.text is not None or any(taint.label[-1] == "*" for taint in key.taints)
        take = state.entry if is_key else state.part
        return take(owner, "[?]" if known is None else f"[{known!r}]"[:60])
    if isinstance(known, int) and known < 0 and owner.name == "tuple":
        known += len(owner.items)
    exact = None if known is None else owner.item(known)
    return exact or join_all(value for _, value in owner.items)


def _same_data(call: Call, state: State) -> Value | None:
    if call.name in ("urllib.request.Request", "tornado.httpclient.HTTPRequest"):
        return mix([call.get(0, "url") or CLEAN])
    if call.method == "SQL" and call.name.startswith("psycopg"):
        return call.first
    if call.method not in _KEEPS_THE_WHOLE:
        return None
    whole = (call.data or [CLEAN])[-1 if call.method == "cast" else 0]
    if call.method == "keys" or (call.method in _LISTS and whole.name not in ("list", "tuple")):
        return container("list", [(None, state.element(whole))])
    if call.method == "str":
        return mix([whole], "str", whole.text)
    return replace(whole, constant=None, name="" if whole.name == "<field>" else whole.name)


def _anything_else(call: Call, state: State) -> Value:
    data = call.data
    name = f"{call.name}()" if call.name[:1] not in (".", "<") and len(call.name) < 100 else ""
    step = f"{call.method}({call.first.exact_text or ''})"[:60]
    if call.receiver.name == "<field>":
        return state.part(call.receiver, step)
    if _PASSES_ON.match(call.name) and call.method != "open":
        return state.part(mix(data), step)
    if _CLEANING_NAME.search(call.method.lower()):
        return mix(data).made_safe(Kind.ALL)
    if call.receiver.exact_text is not None:
        return mix(data)
    if call.name.startswith(_HARMLESS_MODULES):
        return state.element(call.first) if call.method == "choice" else Value(name=name)
    own = call.receiver if len(data) > len(call.arguments) and not _is_service(call) else CLEAN
    # A look-up's result is chosen by its arguments; any other function's may contain them.
    binds = _LOOKS_UP.match(call.method) or call.method in _BINDS_PARAMETERS
    passed = CLEAN if binds else mix(call.arguments)
    maybe = frozenset(t._replace(indirect=True) for t in passed.taints if t.origin > Origin.TYPED)
    derived = state.part(mix([own, Value(maybe)]), step)
    return mix([derived, CLEAN if own.taints else _fresh(call)], name)


def _fresh(call: Call) -> Value:
    """The unknown result of this call, which a guard can tell from any other's."""
    return unknown(f"{call.method}()@{call.node.lineno}")
