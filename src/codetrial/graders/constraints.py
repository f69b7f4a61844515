"""Rules about an answer's source."""

import ast
import io
import sys
import tokenize
from collections.abc import Callable, Iterator

from codetrial.core.attempts import CheckResult
from codetrial.core.checks import Constraint
from codetrial.graders.analysis.names import argument
from codetrial.graders.recursion import recursive_functions
from codetrial.graders.scopes import COMPREHENSIONS, IMPORTERS, Scopes
from codetrial.languages.python.parsing import UNPARSABLE, is_main_guard, parse_module

_Function = ast.FunctionDef | ast.AsyncFunctionDef
_NODES: dict[str, tuple[type[ast.AST], ...]] = {
    "for": (ast.For, ast.AsyncFor),
    "while": (ast.While,),
    "comprehension": COMPREHENSIONS,
    "lambda": (ast.Lambda,),
    "class": (ast.ClassDef,),
    "try": (ast.Try, ast.TryStar),
    "global": (ast.Global,),
    "yield": (ast.Yield, ast.YieldFrom),
    "if": (ast.If, ast.IfExp),
    "import": (ast.Import, ast.ImportFrom),
    "assert": (ast.Assert,),
    "slice": (ast.Slice,),
}
_AS_FUNCTIONS = {"import": IMPORTERS, "slice": frozenset({"builtins.slice"})}
_Values = tuple[str, ...]


def check_constraint(check: Constraint, source: str) -> CheckResult:
    try:
        module = parse_module(source)
        module.body = [
            statement for statement in module.body if not _never_runs_on_import(statement)
        ]
        breach = next(_RULES[check.rule](Scopes(module), source, check.values), None)
    except (*UNPARSABLE, tokenize.TokenError) as error:
        return CheckResult(name=check.name, status="compile_error", detail=str(error))
    return CheckResult(name=check.name, status="fail" if breach else "pass", detail=breach or "")


def _never_runs_on_import(statement: ast.stmt) -> bool:
    return is_main_guard(statement) and not statement.orelse


def _line(node: ast.AST) -> str:
    return f"line {getattr(node, 'lineno', 0)}"


def _banned_imports(scopes: Scopes, _: str, banned: _Values) -> Iterator[str]:
    for node in scopes.nodes:
        # A built-in name is there without an import.
        names = set() if isinstance(node, ast.Name) else scopes.names(node)
        if isinstance(node, ast.Import):
            names = {alias.name for alias in node.names}
        for module in banned:
            # `_heapq` is the C half of `heapq`.
            spellings = {module, *{f"_{module}"} & sys.stdlib_module_names}
            if any(f"{name}.".startswith(f"{each}.") for name in names for each in spellings):
                yield f"{_line(node)} imports {module}"


def _banned_calls(scopes: Scopes, _: str, banned: _Values) -> Iterator[str]:
    """Handing a function to `map`, or giving it another name, uses it as much as a call does."""
    innocent = {
        part for n in scopes.nodes for hint in _type_positions(n, scopes) for part in ast.walk(hint)
    }
    called = {node.func for node in scopes.nodes if isinstance(node, ast.Call)}
    fields = set(_fields(scopes))
    for node in scopes.nodes:
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if not isinstance(node, ast.expr) or node in innocent or not is_read:
            continue
        names = scopes.names(node)
        methods = scopes.attribute(node)[1] - (set() if node in called else fields)
        if isinstance(node, ast.Call) and "operator.methodcaller" in scopes.names(node.func):
            methods = scopes.texts(argument(node, 0))
        for each in banned:
            if names & {each, f"builtins.{each}"} or each in {f".{name}" for name in methods}:
                yield f"{_line(node)} uses {each}"


def _fields(scopes: Scopes) -> Iterator[str]:
    """The attributes that the answer sets, which are its data and no methods."""
    for node in scopes.nodes:
        match node:
            case ast.Attribute(ctx=ast.Store()):
                yield node.attr
            case ast.Name(ctx=ast.Store()) if not scopes.function_of(node):
                yield from [node.id] if _class_of(node, scopes) else []


def _class_of(node: ast.AST, scopes: Scopes) -> ast.ClassDef | None:
    return next((up for up in scopes.ancestors(node) if isinstance(up, ast.ClassDef)), None)


def _type_positions(node: ast.AST, scopes: Scopes) -> list[ast.AST]:
    """Naming `float` in an annotation, a pattern or a test of a type does not call it."""
    if hint := getattr(node, "annotation", None) or getattr(node, "returns", None):
        return [hint]
    kinds: list[ast.AST] = []
    match node:
        case ast.Call(func=ast.Name(id="isinstance" | "issubclass")):
            kinds += node.args[1:]
        case ast.Compare(left=ast.Call(func=ast.Name(id="type"))):
            kinds += node.comparators
        case ast.Subscript() | ast.MatchClass():
            kinds.append(node.slice if isinstance(node, ast.Subscript) else node.cls)
    kinds += [each for kind in kinds if isinstance(kind, ast.Name) for each in scopes.values(kind)]
    only_names = (ast.Name, ast.Attribute, ast.Tuple, ast.BinOp, ast.operator, ast.expr_context)
    return [kind for kind in kinds if all(isinstance(n, only_names) for n in ast.walk(kind))]


def _banned_syntax(scopes: Scopes, _: str, banned: _Values) -> Iterator[str]:
    for name in banned:
        if name == "recursion":
            yield from (
                f"the function at {_line(f)} is recursive" for f in recursive_functions(scopes)
            )
            continue
        for node in scopes.nodes:
            if isinstance(node, _NODES[name]) or scopes.names(node) & _AS_FUNCTIONS.get(
                name, set()
            ):
                yield f"{_line(node)} uses `{name}`"
            elif name == "if" and isinstance(node, ast.comprehension | ast.match_case):
                tests = node.ifs if isinstance(node, ast.comprehension) else [node.guard]
                yield from (f"{_line(test)} uses `if`" for test in tests if test)


def _signature(scopes: Scopes, _: str, required: _Values) -> Iterator[str]:
    # A later definition replaces an earlier one, and a nested one is not what callers get.
    exposed = {
        (_class_of(node, scopes), node.name): node
        for node in scopes.nodes
        if isinstance(node, _Function) and not scopes.function_of(node)
    }
    for text in required:
        wanted = parse_module(f"{text.rstrip(': ')}: ...").body[0]
        assert isinstance(wanted, _Function)
        named = [found for found in exposed.values() if found.name == wanted.name]
        if not any(_fits(found, wanted, scopes) for found in named):
            yield f"no function has the signature `{text}`"


def _fits(found: _Function, wanted: _Function, scopes: Scopes) -> bool:
    if _shape(found, like=wanted) != _shape(wanted, like=wanted):
        return False
    for given, asked in zip(_defaults(found), _defaults(wanted), strict=True):
        constant = scopes.values(given)[-1:] if isinstance(given, ast.Name) else []
        if _text(asked) not in map(_text, [given, *constant]):
            return False
    return True


def _defaults(function: _Function) -> list[ast.expr | None]:
    return [*function.args.defaults, *function.args.kw_defaults]


def _shape(function: _Function, *, like: _Function) -> object:
    """With only the annotations that `like` has."""
    annotated = {
        node.arg for node in ast.walk(like.args) if isinstance(node, ast.arg) and node.annotation
    }
    given = function.args
    groups = (given.posonlyargs, given.args, [given.vararg], given.kwonlyargs, [given.kwarg])
    parameters = [
        [(a.arg, _hint(a.annotation) if a.arg in annotated else "") for a in group if a]
        for group in groups
    ]
    returns = _hint(function.returns) if like.returns else ""
    return type(function), parameters, len(given.defaults), returns


def _hint(node: ast.AST | None) -> str:
    """An annotation means the same in quotes."""
    return _text(node).replace("'", "")


def _text(node: ast.AST | None) -> str:
    return ast.unparse(node) if node else ""


def _max_lines(scopes: Scopes, source: str, values: _Values) -> Iterator[str]:
    def lines_of(node: ast.stmt) -> range:
        return range(node.lineno, (node.end_lineno or node.lineno) + 1)

    tokens = tokenize.generate_tokens(io.StringIO(source, newline=None).readline)
    code = [token for token in tokens if token.string.strip() and token.type != tokenize.COMMENT]
    lines = {line for token in code for line in range(token.start[0], token.end[0] + 1)}
    # A line that a docstring shares with code still counts.
    words = {token.start[0] for token in code if token.type == tokenize.NAME}
    for node in scopes.nodes:
        if isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str):
            lines -= set(lines_of(node)) - words
    for guard in filter(_never_runs_on_import, parse_module(source).body):
        lines -= set(lines_of(guard))
    if len(lines) > int(values[0]):
        yield f"it has {len(lines)} lines of code, and may have {values[0]}"


_RULES: dict[str, Callable[[Scopes, str, _Values], Iterator[str]]] = {
    "banned_imports": _banned_imports,
    "banned_calls": _banned_calls,
    "banned_syntax": _banned_syntax,
    "signature": _signature,
    "max_lines": _max_lines,
}
