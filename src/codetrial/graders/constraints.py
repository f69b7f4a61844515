"""Rules about an answer's source."""

import ast
import io
import tokenize
from collections.abc import Callable, Iterator

from codetrial.core.attempts import CheckResult
from codetrial.core.checks import Constraint
from codetrial.graders.recursion import recursive_functions
from codetrial.languages.python.parsing import UNPARSABLE, is_main_guard, parse_module

_Function = ast.FunctionDef | ast.AsyncFunctionDef
_NODES: dict[str, tuple[type[ast.AST], ...]] = {
    "for": (ast.For, ast.AsyncFor),
    "while": (ast.While,),
    "comprehension": (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp),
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
_IMPORTERS = ("__import__", "importlib.import_module")


def check_constraint(check: Constraint, source: str) -> CheckResult:
    try:
        module = parse_module(source)
        module.body = [
            statement for statement in module.body if not _never_runs_on_import(statement)
        ]
        breach = next(_RULES[check.rule](module, source, check.values), None)
    except (*UNPARSABLE, tokenize.TokenError) as error:
        return CheckResult(name=check.name, status="compile_error", detail=str(error))
    return CheckResult(name=check.name, status="fail" if breach else "pass", detail=breach or "")


def _never_runs_on_import(statement: ast.stmt) -> bool:
    return is_main_guard(statement) and not statement.orelse


def _is_under(name: str, banned: str) -> bool:
    return name == banned or name.startswith(f"{banned}.")


def _banned_imports(module: ast.Module, _: str, banned: tuple[str, ...]) -> Iterator[str]:
    aliases = _aliases(module)
    for node in ast.walk(module):
        names: list[str] = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Call) and _full_name(node.func, aliases) in _IMPORTERS:
            names = [str(each.value) for each in node.args[:1] if isinstance(each, ast.Constant)]
        for name in banned:
            if any(_is_under(imported, name) for imported in names):
                yield f"line {getattr(node, 'lineno', 0)} imports {name}"


def _aliases(module: ast.Module) -> dict[str, str]:
    aliases: dict[str, str] = {}
    for node in ast.walk(module):
        if isinstance(node, ast.Import):
            aliases |= {alias.asname: alias.name for alias in node.names if alias.asname}
        elif isinstance(node, ast.ImportFrom):
            aliases |= {a.asname or a.name: f"{node.module}.{a.name}" for a in node.names}
    return aliases


def _full_name(node: ast.AST, aliases: dict[str, str]) -> str:
    if isinstance(node, ast.Attribute):
        return f"{_full_name(node.value, aliases)}.{node.attr}".removeprefix("builtins.")
    return (
        aliases.get(node.id, node.id).removeprefix("builtins.")
        if isinstance(node, ast.Name)
        else "?"
    )


def _banned_calls(module: ast.Module, _: str, banned: tuple[str, ...]) -> Iterator[str]:
    """Handing a function to `map`, or giving it another name, uses it as much as a call does."""
    aliases = _aliases(module)
    nodes = list(ast.walk(module))
    starred = [n.module for n in nodes if isinstance(n, ast.ImportFrom) and n.names[0].name == "*"]
    own = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    own |= {n.arg for n in nodes if isinstance(n, ast.arg)}
    # A method called `max` hides nothing: inside it, `max` is still the built-in one.
    members = {member for n in nodes if isinstance(n, ast.ClassDef) for member in n.body}
    defined = {n.name for n in set(nodes) - members if isinstance(n, _Function | ast.ClassDef)}
    called = {id(n.func) for n in nodes if isinstance(n, ast.Call)}
    innocent = {part for n in nodes for hint in _type_positions(n) for part in ast.walk(hint)}
    innocent |= {name for n in nodes if isinstance(n, ast.ClassDef) for name in _own_members(n)}
    for node in nodes:
        if not isinstance(node, ast.Name | ast.Attribute) or node in innocent:
            continue
        if isinstance(node, ast.Name) and (
            node.id in defined or (node.id in own and id(node) not in called)
        ):
            continue
        name = _full_name(node, aliases)
        spellings = {name, *(f"{origin}.{name}" for origin in starred)}
        for each in banned:
            method = (
                each.startswith(".") and isinstance(node, ast.Attribute) and name.endswith(each)
            )
            if (method or each in spellings) and isinstance(node.ctx, ast.Load):
                yield f"line {node.lineno} uses {each}"


def _own_members(owner: ast.ClassDef) -> Iterator[ast.AST]:
    """Where a class's body names one of its methods, as in `@max.setter`."""
    methods = {member.name for member in owner.body if isinstance(member, _Function)}
    for member in owner.body:
        for part in getattr(member, "decorator_list", [member]):
            yield from (n for n in ast.walk(part) if isinstance(n, ast.Name) and n.id in methods)


def _type_positions(node: ast.AST) -> list[ast.AST]:
    """Naming `float` in an annotation or in isinstance does not call it."""
    found = [getattr(node, "annotation", None), getattr(node, "returns", None)]
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("isinstance", "issubclass"):
        found += node.args[1:]
    return [hint for hint in found if hint]


def _banned_syntax(module: ast.Module, _: str, banned: tuple[str, ...]) -> Iterator[str]:
    for name in banned:
        if name == "recursion":
            yield from (
                f"the function at line {f.lineno} is recursive" for f in recursive_functions(module)
            )
            continue
        for node in ast.walk(module):
            filters = node.ifs if name == "if" and isinstance(node, ast.comprehension) else []
            for found in [node] if isinstance(node, _NODES[name]) else filters:
                yield f"line {getattr(found, 'lineno', 0)} uses `{name}`"


def _signature(module: ast.Module, _: str, required: tuple[str, ...]) -> Iterator[str]:
    for text in required:
        wanted = parse_module(f"{text.rstrip(': ')}: ...").body[0]
        assert isinstance(wanted, _Function)
        named = [n for n in ast.walk(module) if isinstance(n, _Function) and n.name == wanted.name]
        if not any(_shape(found, like=wanted) == _shape(wanted, like=wanted) for found in named):
            yield f"no function has the signature `{text}`"


def _shape(function: _Function, *, like: _Function) -> object:
    """With only the annotations that `like` has."""
    annotated = {
        node.arg for node in ast.walk(like.args) if isinstance(node, ast.arg) and node.annotation
    }
    given = function.args
    groups = (given.posonlyargs, given.args, [given.vararg], given.kwonlyargs, [given.kwarg])
    parameters = [
        [(a.arg, _text(a.annotation) if a.arg in annotated else "") for a in group if a]
        for group in groups
    ]
    defaults = [_text(value) for value in (*given.defaults, *given.kw_defaults)]
    return type(function), parameters, defaults, _text(function.returns) if like.returns else ""


def _text(node: ast.AST | None) -> str:
    return ast.unparse(node) if node else ""


def _max_lines(module: ast.Module, source: str, values: tuple[str, ...]) -> Iterator[str]:
    def lines_of(node: ast.stmt) -> range:
        return range(node.lineno, (node.end_lineno or node.lineno) + 1)

    tokens = tokenize.generate_tokens(io.StringIO(source, newline=None).readline)
    code = [token for token in tokens if token.string.strip() and token.type != tokenize.COMMENT]
    lines = {line for token in code for line in range(token.start[0], token.end[0] + 1)}
    # A line that a docstring shares with code still counts.
    words = {token.start[0] for token in code if token.type == tokenize.NAME}
    for node in ast.walk(module):
        if isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str):
            lines -= set(lines_of(node)) - words
    if len(lines) > int(values[0]):
        yield f"it has {len(lines)} lines of code, and may have {values[0]}"


_RULES: dict[str, Callable[[ast.Module, str, tuple[str, ...]], Iterator[str]]] = {
    "banned_imports": _banned_imports,
    "banned_calls": _banned_calls,
    "banned_syntax": _banned_syntax,
    "signature": _signature,
    "max_lines": _max_lines,
}
