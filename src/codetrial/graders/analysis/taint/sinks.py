"""The calls that must not get untrusted data, and which of their arguments matter."""

import re
from collections.abc import Iterator
from typing import TypeAlias

from codetrial.graders.analysis.names import last, words
from codetrial.graders.analysis.taint import strings
from codetrial.graders.analysis.taint.call import Call
from codetrial.graders.analysis.taint.sources import HANDLER, PATH
from codetrial.graders.analysis.taint.values import CLEAN, HOLE, Kind, Origin, Value, mix

Hits: TypeAlias = Iterator[tuple[Kind, Value | None]]


def _of(module: str, names: str) -> str:
    return " ".join(f"{module}.{name}" for name in names.split()) + " "


# The kind, the argument's position and keywords, and the functions' full names.
_TABLE: list[tuple[Kind, int, str, str]] = [
    (
        Kind.SHELL,
        0,
        "command cmd",
        _of("os", "system popen popen2 popen3 popen4 execl execlp execv execve execvp")
        + _of("subprocess", "getoutput getstatusoutput")
        + _of("commands", "getoutput getstatusoutput")
        + _of("asyncio", "create_subprocess_shell subprocess.create_subprocess_shell")
        + "pexpect.run pexpect.spawn pty.spawn",
    ),
    (
        Kind.CODE,
        0,
        "source expr",
        "eval exec execfile pandas.eval timeit.timeit runpy.run_path sympy.sympify",
    ),
    (
        Kind.TEMPLATE,
        0,
        "source text template_string",
        "render_template_string flask.render_template_string quart.render_template_string "
        "jinja2.Template jinja2.Environment().from_string mako.template.Template "
        "django.template.Template tornado.template.Template",
    ),
    (
        Kind.DESERIALISE,
        0,
        "data file stream string",
        "".join(
            _of(name, "load loads Unpickler")
            for name in ("pickle", "cPickle", "_pickle", "dill", "cloudpickle")
        )
        + _of("marshal", "load loads")
        + _of("yaml", "unsafe_load unsafe_load_all")
        + "jsonpickle.decode jsonpickle.loads pandas.read_pickle",
    ),
    (
        Kind.PATH,
        0,
        "file path name src filename path_or_file",
        "open io.open codecs.open aiofiles.open gzip.open bz2.open tarfile.open zipfile.ZipFile "
        + _of("os", "open remove unlink rmdir removedirs mkdir makedirs listdir scandir walk")
        + _of("os", "chmod chown rename replace")
        + _of("shutil", "rmtree copy copy2 copyfile copytree move")
        + _of("pandas", "read_csv read_excel")
        + "glob.glob send_file flask.send_file quart.send_file flask.send_from_directory "
        "send_from_directory PIL.Image.open sqlite3.connect",
    ),
    (
        Kind.PATH,
        1,
        "dst",
        _of("os", "rename replace symlink link")
        + _of("shutil", "copy copy2 copyfile copytree move"),
    ),
    (
        Kind.URL,
        0,
        "url",
        "urlopen urllib.urlopen urllib2.urlopen " + _of("urllib.request", "urlopen urlretrieve"),
    ),
    (Kind.URL, 0, "host", _of("http.client", "HTTPConnection HTTPSConnection")),
    (
        Kind.REGEX,
        0,
        "pattern",
        "".join(
            _of(name, "compile match fullmatch search findall finditer sub subn split")
            for name in ("re", "regex")
        ),
    ),
    (Kind.XPATH, 0, "path", "lxml.etree.XPath"),
]
_BY_NAME: dict[str, list[tuple[Kind, int, list[str]]]] = {}
for _kind, _position, _keywords, _names in _TABLE:
    for _name in _names.split():
        _BY_NAME.setdefault(_name, []).append((_kind, _position, _keywords.split()))

_PROCESSES = words(_of("subprocess", "run call check_call check_output Popen"))
_SHELLS = words("sh bash zsh dash ksh cmd cmd.exe powershell pwsh")
_QUERIES = words(
    "executemany executescript exec_driver_sql execute_sql mogrify RawSQL read_sql read_sql_query"
)
_QUERIES_ON_A_DATABASE = words("execute raw fetch fetchrow fetchval fetch_all fetch_one")
_DATABASE = re.compile(
    r"curs|conn|db|database|session|engine|sql|pool|objects|(^|_)(c|cr|cur|con|tx)\d?$"
)
_ONLY_SHOWS_TEXT = re.compile(
    r"print|len|str|repr|format|join|append|extend|add|replace|write|assert.*|.*(Error|Exception)"
)
_PATH_METHODS = words(
    "read_text read_bytes write_text write_bytes open unlink rmdir mkdir touch iterdir chmod"
)
_REDIRECTS = words(
    "redirect HttpResponseRedirect HttpResponsePermanentRedirect RedirectResponse HTTPFound "
    "HTTPSeeOther HTTPMovedPermanently HTTPTemporaryRedirect HTTPPermanentRedirect"
)
_PAGES = words(
    "HttpResponse HttpResponseNotFound HttpResponseBadRequest HttpResponseForbidden "
    "HttpResponseServerError HTMLResponse make_response Markup mark_safe SafeString format_html"
)
_HTTP_CLIENT = re.compile(
    r"(requests|httpx|aiohttp|urllib3|tornado\.httpclient)\.(\w+(\(\))?\.)?\w+$"
)
_HTTP_VERBS = words("get post put patch delete head options fetch")
_LOG_METHODS = words("debug info warning warn error exception critical fatal log")
_HANDLER_WRITES = words(_of(HANDLER, "write finish wfile.write"))
# These route a path to its view first, so the view's own is a local one.
_ROUTERS = ("flask.", "quart.", "django.")
_OWN_PATHS = (
    ("request.path",),
    ("request.full_path",),
    ("request.get_full_path", "get_full_path()"),
)
_WHOLE_JSON = (("request.json",), ("request.get_json", "get_json()"))
_YAML_LOADS = words("yaml.load yaml.load_all")


def hits(call: Call) -> Hits:
    for kind, position, keywords in _BY_NAME.get(call.name, ()):
        yield kind, call.get(position, *keywords)
    for finder in (_shell, _query, _file, _page, _network, _log, _saved_model, _other):
        yield from finder(call)


def _shell(call: Call) -> Hits:
    if call.method == "exec_command":
        yield Kind.SHELL, call.get(0, "command")
    shell = call.named.get("shell")
    uses_shell = shell is not None and bool(shell.constant or shell.taints)
    if call.name == "asyncio.create_subprocess_exec":
        yield from _argument_list(call.positional)
    elif call.name in _PROCESSES or (shell is not None and shell.constant is True):
        command = call.get(0, "args", "cmd", "command") or CLEAN
        if uses_shell:
            yield Kind.SHELL, command
        elif command.items:
            yield from _argument_list([value for _, value in command.items])
        elif command.name != "list" and (command.text or HOLE).startswith(HOLE):
            yield Kind.PROGRAM, command


def _argument_list(arguments: list[Value]) -> Hits:
    """Without a shell only the program is dangerous, unless the program is itself a shell."""
    if not arguments:
        return
    yield Kind.PROGRAM, arguments[0]
    program = (arguments[0].text or arguments[0].name).rpartition("/")[2]
    if program == "ssh" and " " in (arguments[-1].text or ""):
        yield Kind.SHELL, arguments[-1]  # The other machine's shell reads it.
    for index, flag in enumerate(arguments[:-1]):
        if flag.text in ("-c", "-lc", "/c", "-Command"):
            if program in _SHELLS or (index and arguments[index - 1].text in _SHELLS):
                yield Kind.SHELL, arguments[index + 1]
            elif program.startswith("python") or program == "sys.executable":
                yield Kind.CODE, arguments[index + 1]


def _query(call: Call) -> Hits:
    if _runs_sql(call):
        yield Kind.SQL, call.get(0, "sql", "query", "statement", "operation", "raw_query", "text")
    elif call.method == "extra":
        yield from ((Kind.SQL, call.named.get(key)) for key in ("select", "where", "tables"))
    elif not _ONLY_SHOWS_TEXT.fullmatch(call.method) and call.method not in _LOG_METHODS:
        # Whatever takes a statement built from parts is taken to run it.
        yield from ((Kind.SQL, value) for value in call.arguments if strings.looks_like_sql(value))


def _runs_sql(call: Call) -> bool:
    if call.method in _QUERIES_ON_A_DATABASE:
        return bool(_DATABASE.search(call.written_receiver) or "connect" in call.name.lower())
    if call.method in ("text", "literal_column", "SQL"):
        return (
            call.name.startswith(("sqlalchemy", "psycopg", "text")) or call.written_receiver == "db"
        )
    return call.method in _QUERIES


def _file(call: Call) -> Hits:
    if call.method in _PATH_METHODS and (call.receiver.name == PATH or "_" in call.method):
        yield Kind.PATH, call.receiver
    elif call.method == "FileResponse" and not call.name.startswith("django"):
        yield Kind.PATH, call.get(0, "path")
    elif call.method == "save" and any("files" in t.label[0].lower() for t in call.receiver.taints):
        yield Kind.PATH, call.get(0, "dst")


def _page(call: Call) -> Hits:
    body = call.get(0, "content", "response", "body", "text", "chunk")
    declared = call.get(None, "mimetype", "content_type", "media_type")
    if declared is None and (headers := call.named.get("headers")):
        declared = headers.item("Content-Type")
    is_html = None if declared is None else "html" in (declared.text or "")
    if call.method in _REDIRECTS:
        target = call.get(0, "location", "url", "to", "redirect_to")
        if target and call.name.startswith(_ROUTERS):
            target = Value(frozenset(t for t in target.taints if t.label not in _OWN_PATHS))
        yield Kind.REDIRECT, target
    elif call.method == "Response":
        # Flask and Werkzeug send HTML by default; the others send plain text or JSON.
        html_by_default = call.name.startswith(("flask", "werkzeug", "quart", "Response"))
        if is_html or (is_html is None and html_by_default):
            yield Kind.HTML, page_body(body)
    elif (call.method in _PAGES and is_html is not False) or call.name in _HANDLER_WRITES:
        yield Kind.HTML, page_body(body)
    elif (
        call.method in ("set_header", "add_header", "send_header") and call.receiver.name == HANDLER
    ):
        yield header_kind(call.first), call.get(1, "value")


def page_body(value: Value | None) -> Value | None:
    """The part of a view's result that is sent as HTML."""
    if value and value.name == "tuple" and value.items:
        headers = value.items[-1][1].item("Content-Type")
        return None if headers and "html" not in (headers.text or "") else page_body(value.item(0))
    if value is None or value.name in ("dict", "list"):
        return None
    # A parsed body that is returned as it came goes back as JSON.
    is_json = value.name != "str" and any(taint.label in _WHOLE_JSON for taint in value.taints)
    return None if is_json and not any(taint.spliced for taint in value.taints) else value


def header_kind(name: Value) -> Kind:
    return Kind.REDIRECT if (name.text or "").lower() == "location" else Kind.HEADER


def _network(call: Call) -> Hits:
    if _HTTP_CLIENT.match(call.name) and not call.name.startswith("aiohttp.web"):
        if call.method in _HTTP_VERBS:
            yield Kind.URL, call.get(0, "url", "request")
        elif call.method in ("request", "stream"):
            yield Kind.URL, call.get(1, "url")


def _log(call: Call) -> Hits:
    if call.method not in _LOG_METHODS:
        return
    if call.name.startswith(("logging.", "loguru.")) or re.search(
        r"(^|_)log(ger|ging)?$", call.written_receiver
    ):
        message, *rest = call.positional[call.method == "log" :] or [CLEAN]
        operands = Value(mix(rest).taints, name="tuple", items=tuple(enumerate(rest)))
        yield Kind.LOG, strings.percent(message, operands) if rest else message


def _saved_model(call: Call) -> Hits:
    """These unpickle a file. Loading the one it is given is a function's job; an upload is not."""
    unpickles = (
        call.name in ("joblib.load", "shelve.open")
        or (call.name == "numpy.load" and call.named.get("allow_pickle", CLEAN).constant)
        or (call.name == "torch.load" and not call.named.get("weights_only", CLEAN).constant)
    )
    if unpickles and (sent := [t for t in call.first.taints if t.origin == Origin.REQUEST]):
        yield Kind.DESERIALISE, Value(frozenset(sent))


def _other(call: Call) -> Hits:
    if call.name in _YAML_LOADS:
        loader = call.get(1, "Loader")
        if loader is None or re.fullmatch(r"C?(Unsafe|Full)?Loader", last(loader.name)):
            yield Kind.DESERIALISE, call.get(0, "stream")
    elif call.method == "xpath" or (
        call.method in ("findall", "find") and "[@" in (call.first.text or "")
    ):
        yield Kind.XPATH, call.get(0)
    elif call.method in ("search_s", "search_ext_s", "search_st"):
        yield Kind.LDAP, call.get(2, "filterstr")
    elif call.method == "search" and (
        call.name.startswith("ldap3") or "search_filter" in call.named
    ):
        yield Kind.LDAP, call.get(1, "search_filter")
    elif call.method == "from_string" and "env" in call.written_receiver:
        yield Kind.TEMPLATE, call.get(0, "source")
    elif call.name in ("__import__", "importlib.import_module"):
        yield Kind.PROGRAM, call.get(0, "name")
