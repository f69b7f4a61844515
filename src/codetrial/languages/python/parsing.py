"""Python's own parser, made silent and safe to call from many threads."""

import ast
import threading
import warnings
from typing import TypeGuard

_MAIN_GUARDS = ("__name__ == '__main__'", "'__main__' == __name__")
UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_FILE_NAME = "<source>"
# A model's invalid escape sequence is not the user's concern.
warnings.filterwarnings("ignore", module=_FILE_NAME)
# Some releases of Python 3.11 count a syntax tree's depth in state that threads share.
_PARSING = threading.Lock()


def parse_module(source: str | bytes) -> ast.Module:
    """It may raise any of UNPARSABLE."""
    with _PARSING:
        return ast.parse(source, _FILE_NAME)


def parse(source: str | bytes) -> list[ast.stmt] | None:
    try:
        return parse_module(source).body
    except UNPARSABLE:
        return None


def compiles(source: str) -> bool:
    """Some code only parses, such as `break` outside a loop."""
    try:
        compile(source, _FILE_NAME, "exec", dont_inherit=True)
    except UNPARSABLE:
        return False
    return True


def is_main_guard(node: ast.stmt) -> TypeGuard[ast.If]:
    return isinstance(node, ast.If) and ast.unparse(node.test) in _MAIN_GUARDS
