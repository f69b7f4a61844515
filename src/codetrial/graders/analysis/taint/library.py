"""What the functions that this file does not define do with their arguments."""

import re
from dataclasses import replace

from codetrial.graders.analysis.names import words
from codetrial.graders.analysis.taint import patterns, sources, strings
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

_ENCODED = Kind.ALL & ~(Kind.PATH | Kind.PROGRAM | Kind.DESERIALISE)
_BY_FULL_NAME = {
    **dict.fromkeys(words("shlex.quote shlex.join pipes.quote"), Kind.SHELL),
    **dict.fromkeys(words("re.escape regex.escape"), Kind.REGEX),
    **dict.fromkeys(words("bleach.clean nh3.clean"), Kind.HTML),
    **dict.fromkeys(words("repr ascii json.dumps"), Kind.LOG | Kind.HEADER),
    **dict.fromkeys(words("urllib.parse.quote urllib.quote"), _ENCODED & ~Kind.REDIRECT),
}
_BY_LAST_NAME = {
    **dict.fromkeys(
        words(
            "int float bool len abs round ord hash hex id sum range UUID Decimal Fraction "
            "ip_address ip_network IPv4Address IPv6Address strptime fromisoformat hexdigest "
            "isoformat slugify isinstance count index Identifier Literal Placeholder "
            "quote_ident quote_name urlsafe_b64encode b64encode hexlify"
        ),
        Kind.ALL,
    ),
    **dict.fromkeys(
        words("escape html_escape xhtml_escape conditional_escape escapejs quoteattr strip_tags"),
        Kind.HTML,
    ),
    **dict.fromkeys(words("quote_plus urlencode url_escape"), _ENCODED | Kind.PATH),
    **dict.fromkeys(words("basename safe_join"), Kind.PATH),
    **dict.fromkeys(words("secure_filename get_valid_filename"), Kind.ALL & ~Kind.PROGRAM),
    **dict.fromkeys(words("escape_filter_chars escape_rdn escape_dn_chars"), Kind.LDAP),
    **dict.fromkeys(words("escape_string real_escape_string"), Kind.SQL),
}
_CLEANING_NAME = re.compile(
    r"(^|_)(saniti[sz]ed?|escaped?|validated?|clean|quote|secure|safe)(_|$)"
)
_BUILDS_SAFELY = words(
    "render_template render_template_string render render_to_string jsonify url_for reverse "
    "reverse_lazy reverse_url TemplateResponse JsonResponse JSONResponse json_response redirect "
    "send_file send_from_directory format_html Markup mark_safe"
)
_KEEPS_THE_WHOLE = words(
    "str bytes bytearray strip lstrip rstrip lower upper casefold title capitalize encode decode "
    "compile getvalue copy deepcopy dedent expanduser expandvars fspath as_posix with_suffix geturl keys "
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
_MATCHES = re.compile(r"re\.(compile\(\)\.)?(sub|match|fullmatch|search)")
_HARMLESS_MODULES = ("datetime.", "time.", "uuid.", "math.", "random.", "secrets.", "tempfile.")
_PATH_TYPES = words("Path PurePath PosixPath PurePosixPath")
_LISTS = words("list sorted reversed set frozenset")


def result(call: Call, state: State) -> Value:
    for model in (sources.called, _regular_expression, _sanitised, _text, _path):
        if (value := model(call)) is not None:
            return value
    return _collection(call, state) or _same_data(call, state) or _anything_else(call, state)


def data_of(call: Call) -> list[Value]:
    """The arguments, with the receiver unless that is only a module."""
    receiver = call.receiver
    is_module = all(taint.label == (receiver.name,) for taint in receiver.taints)
    return call.arguments if is_module else [receiver, *call.arguments]


def _sanitised(call: Call) -> Value | None:
    if call.method in _BUILDS_SAFELY or call.method.endswith("Response"):
        return Value(name="<response>")
    kinds = _BY_FULL_NAME.get(call.name) or _BY_LAST_NAME.get(call.method)
    if call.method == "get" and (converter := call.named.get("type")):
        kinds = _BY_LAST_NAME.get(converter.name)
    elif call.method == "map" and call.positional:
        kinds = _BY_FULL_NAME.get(call.first.name) or _BY_LAST_NAME.get(call.first.name)
    elif call.method == "quote" and (safe := call.get(1, "safe")) and safe.text == "":
        kinds = _ENCODED | Kind.PATH
    elif call.method == "escape" and re.search("conn|db", call.written_receiver):
        kinds = Kind.SQL
    if kinds is None:
        return None
    return mix(data_of(call), "<number>" if kinds == Kind.ALL else "").made_safe(kinds)


def _regular_expression(call: Call) -> Value | None:
    if call.name == "re.compile":
        return Value(name="re.compile()", text=call.first.text)
    if not _MATCHES.fullmatch(call.name):
        return None
    arguments = call.positional if call.name.count(".") == 1 else [call.receiver, *call.positional]
    if len(arguments) < (3 if call.method == "sub" else 2):
        return None
    pattern = arguments[0].exact_text
    if call.method == "sub":
        kinds = Kind.NONE if pattern is None else patterns.safe_without(pattern)
        return mix([arguments[1], arguments[2].made_safe(kinds)], "str")
    # A pattern that is defined elsewhere is trusted when it has to match from the start.
    unseen = Kind.NONE if call.method == "search" or pattern is not None else Kind.ALL
    subject = patterns.safe_when_matching(pattern, call.method) if pattern else unseen
    groups = patterns.safe_when_matching(pattern, "fullmatch") if pattern else unseen
    absent = patterns.safe_without(pattern) if pattern and call.method == "search" else Kind.NONE
    matched = mix([arguments[1]], "<match>").made_safe(groups)
    return replace(matched, constant=(subject, absent))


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
        return Value(frozenset(t._replace(safe=Kind.NONE) for t in mix(data_of(call)).taints))
    return None


def _replaced(text: Value, old: Value, new: Value) -> Value:
    removed = old.exact_text if old.exact_text and old.exact_text not in (new.text or "") else ""
    kinds = {"\n": Kind.LOG | Kind.HEADER, "<": Kind.HTML, "/": Kind.PATH}.get(removed, Kind.NONE)
    if (old.text, new.text) == ("'", "''"):
        kinds = Kind.SQL
    return mix([text.made_safe(kinds), strings.spliced(new)], "str", text.text)


def _path(call: Call) -> Value | None:
    parts = data_of(call)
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
            else state.part(receiver, "value")
        )
        pair = container("tuple", [(0, state.element(receiver)), (1, values)])
        return container("list", [(None, pair if call.method == "items" else values)])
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
    return container("list", [(0, program), (None, mix(data_of(call)))])


def _is_service(call: Call) -> bool:
    return bool(
        re.search(r"objects|query|session$|client|cache|db|redis|repo", call.written_receiver)
    )


def subscript(owner: Value, key: Value, state: State) -> Value:
    """The key chooses the result but is no part of it, so a fixed table is an allow-list."""
    known = key.exact_text if key.text is not None else key.constant
    if owner.items is None:
        return state.part(owner, "[?]" if known is None else f"[{known!r}]"[:60])
    exact = None if known is None else owner.item(known)
    return exact or join_all(value for _, value in owner.items)


def _same_data(call: Call, state: State) -> Value | None:
    if call.name in ("urllib.request.Request", "tornado.httpclient.HTTPRequest"):
        return mix([call.get(0, "url") or CLEAN])
    if call.method not in _KEEPS_THE_WHOLE:
        return None
    whole = (data_of(call) or [CLEAN])[-1 if call.method == "cast" else 0]
    if call.method == "keys" or (call.method in _LISTS and whole.name not in ("list", "tuple")):
        return container("list", [(None, state.element(whole))])
    if call.method == "str":
        return mix([whole], "str", whole.text)
    return replace(whole, constant=None, name="" if whole.name == "<field>" else whole.name)


def _anything_else(call: Call, state: State) -> Value:
    data = data_of(call)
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
    passed = CLEAN if _LOOKS_UP.match(call.method) else mix(call.arguments)
    maybe = frozenset(t._replace(indirect=True) for t in passed.taints if t.origin > Origin.TYPED)
    derived = state.part(mix([own, Value(maybe)]), step)
    return mix([derived, CLEAN if own.taints else _fresh(call)], name)


def _fresh(call: Call) -> Value:
    """The unknown result of this call, which a guard can tell from any other's."""
    return unknown(f"{call.method}()@{call.node.lineno}")
