"""Where untrusted data enters: web frameworks, the terminal, and a function's parameters."""

import ast
import re
from dataclasses import dataclass

from codetrial.graders.analysis.names import Function, Module, dotted, last, literal, words
from codetrial.graders.analysis.taint.call import Call
from codetrial.graders.analysis.taint.values import (
    CLEAN,
    Kind,
    Origin,
    Taint,
    Value,
    source,
    unknown,
)

REQUEST = "<request>"
HANDLER = "<handler>"
PATH = "pathlib.Path()"
REQUEST_GLOBALS = words("flask.g quart.g")
FORM_FIELDS = words("cleaned_data validated_data")
_MAYBE_REQUEST = "<request?>"
_CLIENT_TYPE = re.compile(
    r"(requests|httpx|aiohttp|sqlite3|psycopg2?|asyncpg)\.\w*(Client|Session|Connection|Cursor)$"
)
_FRAMEWORKS = words(
    "flask quart django rest_framework fastapi starlette aiohttp tornado bottle sanic pyramid "
    "falcon werkzeug cherrypy litestar"
)
_GLOBAL_REQUESTS = words(
    "request flask.request flask.globals.request quart.request bottle.request cherrypy.request"
)
_SERVER_FIELDS = words(
    "args form forms values files cookies GET POST FILES COOKIES META query_params path_params "
    "query query_string match_info rel_url view_args arguments query_arguments body_arguments "
    "get_json get_data full_path path_info path_qs raw_path get_full_path build_absolute_uri "
    "referrer referer user_agent matchdict json_body multipart post get_param authorization"
)
# An HTTP client's own outgoing request has these as well.
_SHARED_FIELDS = words(
    "data json body headers params url uri path base_url text read stream content media environ "
    "host host_url receive_text receive_json receive_bytes"
)
_HANDLER_FIELDS = words(
    "get_argument get_arguments get_query_argument get_query_arguments get_body_argument "
    "get_body_arguments get_cookie path_args path_kwargs"
)
_VERBS = words("get post put patch delete head options")
_ROUTES = _VERBS | words("route errorhandler api_route websocket expose view_config api_view")
_HARMLESS_TYPES = words("int float bool UUID Decimal date datetime PositiveInt conint StrictInt")
_INPUT_CALLS = words("input raw_input getpass.getpass fileinput.input click.prompt")
_INPUT_METHODS = words("parse_args parse_known_args")


@dataclass(frozen=True, slots=True)
class Role:
    """How a function is called from outside the file."""

    is_view: bool = False
    returns_html: bool = False
    in_handler: bool = False
    routes: str = ""


def named(name: str, line: int) -> Value:
    """The value of an imported or undefined name."""
    if name in _GLOBAL_REQUESTS:
        return Value(name=REQUEST)
    if name in ("sys.argv", "sys.stdin"):
        return Value(frozenset([Taint(Origin.INPUT, (name,), line)]))
    # By convention a name in capitals is a constant, wherever it is defined.
    if last(name).isupper() or name in ("__file__", "__name__", "sys.executable", "os.sep"):
        return Value(name=name)
    return unknown(name)


def field(owner: Value, attribute: str, line: int) -> Value | None:
    """The untrusted field that `owner.attribute` is, if it is one."""
    origin = Origin.REQUEST
    if owner.name in (REQUEST, _MAYBE_REQUEST):
        if attribute not in _SERVER_FIELDS and attribute not in _SHARED_FIELDS:
            return unknown()
        if owner.name == _MAYBE_REQUEST and attribute in _SHARED_FIELDS:
            origin = Origin.PARAMETER
        label = f"request.{attribute}"
    elif owner.name in ("self", HANDLER) and attribute == "request":
        return Value(name=REQUEST if owner.name == HANDLER else _MAYBE_REQUEST)
    elif (owner.name in ("self", HANDLER) and attribute in _HANDLER_FIELDS) or (
        owner.name == HANDLER and attribute in ("path", "headers", "rfile", "kwargs")
    ):
        label = f"self.{attribute}"
    elif attribute in FORM_FIELDS:
        # The form may have made a number or a choice of it, but it leaves text as it came.
        return Value(frozenset([Taint(origin, (attribute,), line, indirect=True)]), name="dict")
    else:
        return None
    # The request's own address leads back to this site.
    safe = Kind.REDIRECT if attribute in ("url", "base_url", "host_url") else Kind.NONE
    return Value(frozenset([Taint(origin, (label,), line, safe)]), name="<field>")


def called(call: Call) -> Value | None:
    line = call.node.lineno
    if call.name in _INPUT_CALLS or call.method in _INPUT_METHODS:
        return source(Origin.INPUT, f"{call.method}()", line)
    from_socket = (
        call.method in ("recv", "recvfrom") and "sock" in call.name + call.written_receiver
    )
    if from_socket or call.name == "cgi.FieldStorage":
        return source(Origin.REQUEST, f"{call.method}()", line)
    return None


def parsed_arguments(call: Call, module: Module) -> Value:
    """A command line, without the options that argparse converts or limits to some choices."""
    limited: dict[str, bool] = {}
    for node in module.all(ast.Call):
        if getattr(node.func, "attr", "") == "add_argument":
            given = {item.arg: item.value for item in node.keywords}
            flags = [str(literal(item)) for item in node.args] or [""]
            flag = next((flag for flag in flags if flag.startswith("--")), flags[0])
            name = str(literal(given["dest"])) if "dest" in given else flag.lstrip("-")
            converts = "type" in given and last(dotted(given["type"])) in _HARMLESS_TYPES
            step = "." + name.replace("-", "_")
            limited[step] = limited.get(step, True) and (converts or "choices" in given)
    whole = source(Origin.INPUT, f"{call.method}()", call.node.lineno)
    converted = frozenset(step for step, is_limited in limited.items() if is_limited)
    return Value(whole.taints, name="<model>", constant=converted)


def role_of(function: Function, module: Module) -> Role:
    names = [item.arg for item in function.args.args]
    handler = names[:1] == ["self"] and _in_handler(function, module)
    for decorator in function.decorator_list:
        if _is_route(decorator):
            routes = " ".join(ast.unparse(item) for item in function.decorator_list)
            return Role(True, _returns_html(routes, module), handler, routes)
    if handler:
        is_view = function.name in _VERBS or function.name in ("on_message", "open")
        return Role(is_view, is_view and "flask" in module.packages, True)
    # Django passes the parts of the address as parameters after the request.
    is_django = "django" in module.packages or not module.packages
    is_view = names[:1] == ["request"] and is_django and not function.name.startswith("_")
    return Role(is_view and _responds(function))


def _responds(function: Function) -> bool:
    calls = (last(dotted(node.func)) for node in ast.walk(function) if isinstance(node, ast.Call))
    return any("Response" in name or name in ("render", "redirect") for name in calls)


def _is_route(decorator: ast.expr) -> bool:
    if not isinstance(decorator, ast.Call):
        return last(dotted(decorator)) == "expose"
    name = last(dotted(decorator.func))
    if name not in _VERBS:
        return name in _ROUTES
    path = literal(decorator.args[0]) if decorator.args else ""
    return isinstance(path, str) and path[:1] in ("/", "")


def _returns_html(routes: str, module: Module) -> bool:
    if "HTMLResponse" in routes:
        return True
    if module.packages & {"flask", "quart", "bottle", "cherrypy"}:
        return True
    return not module.packages & _FRAMEWORKS and bool(
        re.search(r"\b(route|expose|errorhandler)\b", routes)
    )


def _in_handler(function: Function, module: Module) -> bool:
    owner = module.parents[function]
    if not isinstance(owner, ast.ClassDef):
        return function.name in _VERBS
    bases = [module.resolve(base) for base in owner.bases]
    suffixes = ("RequestHandler", "WebSocketHandler", "View", "ViewSet", "Resource")
    if any(base.endswith(suffixes) for base in bases):
        return True
    methods = {node.name for node in owner.body if isinstance(node, Function)}
    return any(base.endswith("Handler") for base in bases) and bool(methods & _VERBS)


def parameter(
    item: ast.arg, default: ast.expr | None, function: Function, role: Role, module: Module
) -> Value:
    """What a parameter holds when the function is called from outside the file."""
    annotation = ast.unparse(item.annotation) if item.annotation else ""
    declared = annotation + (ast.unparse(default) if isinstance(default, ast.Call) else "")
    if _is_request(item.arg, annotation):
        serves = role.is_view or not module.packages or module.packages & _FRAMEWORKS
        return Value(name=REQUEST if serves else _MAYBE_REQUEST)
    if item.annotation and _CLIENT_TYPE.match(client := module.resolve(item.annotation)):
        return unknown(f"{client}()")
    if re.search(r"\b(Depends|Security)\(", declared) or "errorhandler" in role.routes:
        return unknown()
    harmless = _is_harmless(annotation, module)
    name = PATH if re.match(r"(pathlib\.)?Path\b", annotation) else ""
    if role.is_view:
        converted = re.search(
            rf"<(int|float|uuid|any\(.*?\)):{item.arg}>|<{item.arg}:(int|float)>", role.routes
        )
        if harmless or converted or re.search(r"\b(pattern|regex)=.\^[^.]*\$", declared):
            return CLEAN
        model = _class_named(annotation, module)
        value = source(Origin.REQUEST, item.arg, item.lineno, name)
        return _validated_model(model, value, module) if model else value
    if [other.arg for other in function.args.args] == ["event", "context"]:
        return source(Origin.REQUEST, item.arg, item.lineno) if item.arg == "event" else unknown()
    return source(Origin.TYPED if harmless else Origin.PARAMETER, item.arg, item.lineno, name)


def _is_request(name: str, annotation: str) -> bool:
    if annotation in ("", "Any"):
        return name in ("request", "req")
    return bool(re.search(r"\b((Http|WSGI|ASGI|Base)?Request|WebSocket)\b", annotation))


def _validated_model(model: ast.ClassDef, whole: Value, module: Module) -> Value:
    """A request body whose fields the framework converts to their annotated types."""
    converted = frozenset(
        f".{dotted(node.target)}"
        for node in model.body
        if isinstance(node, ast.AnnAssign) and _is_harmless(ast.unparse(node.annotation), module)
    )
    return Value(whole.taints, name="<model>", constant=converted)


def _class_named(name: str, module: Module) -> ast.ClassDef | None:
    return next((node for node in module.all(ast.ClassDef) if node.name == name), None)


def _is_harmless(annotation: str, module: Module) -> bool:
    annotation = re.sub(r"Literal\[.*?\]", "int", annotation)
    annotation = re.sub(r"^(?:\w+\.)?Annotated\[([^,]*),.*", r"\1", annotation)
    names = {last(name) for name in re.findall(r"[\w.]+", annotation)}
    names -= {"None", "Optional", "Union", "list", "List", "typing"}
    return bool(names) and all(name in _HARMLESS_TYPES or _is_enum(name, module) for name in names)


def _is_enum(name: str, module: Module) -> bool:
    found = _class_named(name, module)
    return found is not None and any(dotted(base).endswith("Enum") for base in found.bases)
