"""Reads the ways in which people write examples. Each becomes source that asserts it."""

import ast
import re
from collections.abc import Iterator, Sequence

from codetrial.languages.python.parsing import parse

ABOUT = "_About"
ABOUT_SOURCE = f"""
class {ABOUT}:
    def __init__(self, value):
        self.value = value

    def __repr__(self):
        return repr(self.value)

    def __eq__(self, other):
        import math

        value = self.value
        if isinstance(value, float) and isinstance(other, (int, float)):
            return math.isclose(value, other, rel_tol=1e-6, abs_tol=1e-9)
        if isinstance(value, (list, tuple)):
            return type(value)(map({ABOUT}, value)) == other
        if isinstance(value, dict):
            return {{key: {ABOUT}(item) for key, item in value.items()}} == other
        return value == other
"""
"""A right answer may differ from a written float in its last digits."""
_LONGEST = 1500
_ARROW = r"[ \t`]*(?:#[ \t]*)?(?:=+>|-+>|[➞→⇒]|==?|(?:should |must )?returns?\b:?|gives\b)[ \t`]*"
_AFTER_VALUE = r"`?[.,;]?\s*(?:#.*|\([A-Za-z][^()]*\)\.?|\"\"\"|''')?"
_WORDED = (
    r"(?m)^[ \t]*(?:For (?P<short>\w+ = .*?),?[ \t]+the (?:output|result) should be[ \t]+"
    r"|Input ?:\s*(?P<long>(?:.+\n){1,4}?)[ \t]*Output ?:[ \t]*)(?P<value>.+)"
)
_SESSION_STEP = r"(?m)^[ \t]*>>> (.*(?:\n[ \t]*\.\.\. .*)*)((?:\n(?![ \t]*(?:>>>|```|$)).*)*)"
_STRING_OR_LABEL = r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|(?<!\w)[A-Za-z_]\w* ?[=:] """
_WORDS = {"true": "True", "false": "False", "null": "None"}


def assertions(text: str) -> Iterator[str]:
    for line in re.findall(r"(?m)^[ \t]*(assert\b.*)", text):
        if statements := parse(line[:_LONGEST]):
            yield ast.unparse(statements[0])


def sessions(text: str) -> Iterator[str]:
    """Doctests. Once a docstring binds a name, the rest of it is one example."""
    for part in re.split(r"""(?m)^[ \t]*(?:r?\"\"\"|r?''')|(?:\"\"\"|''')[ \t]*$""", text):
        together: list[str] = []
        for source, output in re.findall(_SESSION_STEP, part):
            if re.search(r"doctest:.*\+SKIP", source):
                continue
            if "+ELLIPSIS" in source and "..." in output and "Traceback" not in output:
                output = ""  # It shows only a part of the result.
            statements = parse(re.sub(r"\n[ \t]*\.\.\. ", "\n", source)[:_LONGEST]) or []
            for statement in statements:
                line = _claim(statement, output.strip())
                if together or not isinstance(statement, ast.Expr | ast.Assert):
                    together.append(line or ast.unparse(statement))
                elif line:
                    yield line
        if any(line.startswith(("assert", "try")) for line in together):
            yield "\n".join(together)


def _claim(statement: ast.stmt, output: str) -> str | None:
    if not isinstance(statement, ast.Expr):
        return ast.unparse(statement)
    node = statement.value
    code = ast.unparse(node)
    if output.startswith("Traceback"):
        raised = re.findall(r"(?m)^\s*(?:\w+\.)*([A-Z]\w*)(?::|$)", output)
        return _raises(code, raised[0]) if raised else None
    first_line = output.partition("\n")[0].strip()
    if isinstance(node, ast.Call) and ast.unparse(node.func) == "print":
        single = len(node.args) == 1 and not node.keywords and output and output == first_line
        return f"assert str({ast.unparse(node.args[0])}) == {output!r}" if single else None
    if value := _literal(output) or _value(first_line):
        return _equals(code if isinstance(node, ast.Call) else f"({code})", value)
    if re.fullmatch(r"[\w.]+\(.*\)", first_line) and "..." not in first_line:
        return f"assert repr({code}) == {first_line!r}"
    return f"assert {code}" if isinstance(node, ast.Compare) else None


def _raises(code: str, name: str) -> str:
    return (
        f"try:\n    {code}\nexcept Exception as error:\n"
        f"    if {name!r} not in [kind.__name__ for kind in type(error).__mro__]:\n        raise\n"
        f"else:\n    assert not {f'it should raise {name}'!r}"
    )


def in_prose(text: str, names: Sequence[str]) -> Iterator[str]:
    """`f(1) == 2`, `f(1) => 2`, `f(1) returns 2`, `Input: 1` above `Output: 2`, and the like."""
    called = "|".join(map(re.escape, names))
    # Beside a formula such as `f(n) = f(n - 1) + 1`, a lone `=` is mathematics and not an example.
    has_formula = bool(re.search(rf"\b(?:{called})\([a-z]\) = ", text))
    for found in re.finditer(rf"(?<![\w.(])(?:{called}) ?\(", text) if names else ():
        before = text[max(0, found.start() - 80) : found.start()].rpartition("\n")[2]
        # After an operator, the call is only a part of what is claimed.
        if not re.search(r">>>|\bassert\b|[\w)] *[-+*/=] *$", before):
            yield from _call_and_value(text[found.start() : found.start() + _LONGEST], has_formula)
    for found in re.finditer(_WORDED, text) if len(names) == 1 else ():
        given = re.sub(_STRING_OR_LABEL, r"\1", found["short"] or found["long"])
        call = _call(f"{names[0]}({', '.join(_arguments(given))})")
        if call and (value := _value(found["value"])):
            yield _equals(call, value)


def _arguments(lines: str) -> list[str]:
    return [line.strip().rstrip(",") for line in lines.strip().split("\n")]


def _call_and_value(text: str, has_formula: bool) -> Iterator[str]:
    for arrow in re.finditer(rf"\){_ARROW}(?=(.+))", text):
        if call := _call(text[: arrow.start() + 1]):
            if has_formula and arrow[0].strip(") \t`") == "=":
                return
            # In `f(2) = 1 + 1 = 2`, the working comes before the result.
            if value := _value(arrow[1]) or _value(arrow[1].rpartition(" = ")[2]):
                yield _equals(call, value)
            return


def _call(text: str) -> str | None:
    node = _expression(text)
    if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Name):
        return None
    arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
    return ast.unparse(node) if all(_literal(ast.unparse(a)) for a in arguments) else None


def _value(line: str) -> ast.expr | None:
    """The literal that the line holds, with nothing after it but punctuation or a remark."""
    line = line.strip()[:_LONGEST]
    ending = re.compile(_AFTER_VALUE)
    for end in range(1, len(line) + 1):
        if ending.fullmatch(line, end) and (value := _literal(_WORDS.get(line[:end], line[:end]))):
            return value
    return None


def _literal(text: str) -> ast.expr | None:
    if not (node := _expression(text[:_LONGEST])):
        return None
    try:
        ast.literal_eval(node)
    except (ValueError, TypeError, RecursionError, OverflowError):
        return None
    # `[0, 1, ..., 9]` leaves items out, and `1,000` is no pair.
    abridged = any(getattr(part, "value", None) is ... for part in ast.walk(node))
    return None if abridged or re.fullmatch(r"\d{1,3}(,\d{3})+", text) else node


def _expression(text: str) -> ast.expr | None:
    statements = parse(text) or []
    only = statements[0] if len(statements) == 1 else None
    return only.value if isinstance(only, ast.Expr) else None


def _equals(code: str, value: ast.expr) -> str:
    expected = ast.unparse(value)
    inexact = any(isinstance(getattr(node, "value", None), float) for node in ast.walk(value))
    return f"assert {code} == " + (f"{ABOUT}({expected})" if inexact else expected)
