"""Calls that are written as a function and its arguments, for something else to make."""

import ast

from codetrial.graders.analysis.names import Function, argument, dotted, last, words

# Where the function stands among the arguments; its own arguments come after it.
_RUNNERS = {
    **dict.fromkeys(words("to_thread run_in_threadpool submit add_task partial"), 0),
    "run_in_executor": 1,
}
_PROPERTIES = words("property cached_property")


def handed_over(node: ast.Call) -> ast.Call | None:
    """The call that a thread, an executor or `map` will make."""
    name = last(dotted(node.func)) or getattr(node.func, "attr", "")
    if name in ("Thread", "Process"):
        target, given = argument(node, 1, "target"), argument(node, 3, "args")
        if target and isinstance(given, ast.Tuple | ast.List):
            return _call(node, target, given.elts, [])
    elif name == "map" and node.args and dotted(node.args[0]) in ("eval", "exec", "os.system"):
        return _call(node, node.args[0], node.args[1:], [])
    elif (place := _RUNNERS.get(name)) is not None and len(node.args) > place + 1:
        function, *rest = node.args[place:]
        if isinstance(function, ast.Name | ast.Attribute):
            return _call(node, function, rest, node.keywords)
    return None


def getter(node: ast.Attribute, definition: ast.AST | None) -> ast.Call | None:
    """The call that reading a property makes."""
    decorators = definition.decorator_list if isinstance(definition, Function) else []
    is_property = any(last(dotted(item)) in _PROPERTIES for item in decorators)
    return _call(node, node, [], []) if is_property else None


def _call(
    place: ast.expr, function: ast.expr, arguments: list[ast.expr], keywords: list[ast.keyword]
) -> ast.Call:
    return ast.copy_location(ast.Call(function, arguments, keywords), place)
