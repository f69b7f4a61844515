"""A function's statement: its docstring or a model's words, and never its code."""

import ast
import copy
import doctest
import keyword
import re
import textwrap
from collections.abc import Callable, Collection

from codetrial.builders.base import Unfit
from codetrial.core.errors import ModelError
from codetrial.languages.python.parsing import parse
from codetrial.languages.replies import final_answer
from codetrial.strategies.prompting import fenced

_LEAST_WORDS = 4
_RUN = 5
"""So many tokens in a row are a quotation."""
_MOST_QUOTED = 0.5
_CODE = (ast.FunctionDef, ast.For, ast.While, ast.If, ast.Try, ast.With, ast.Return)
_REQUEST = """\
Write the specification of the Python function `{name}`, for a programmer who must write it
without seeing it. Say what each parameter means, exactly what it returns and of which type, what it
does in edge cases, and which exceptions it raises. Say what it does and not how: give no code, no
steps of the algorithm and no examples. Reply with the specification alone.

{code}{context}"""
_AGAIN = "\n\nUse plain prose only. A reply that holds any of the code is thrown away."


def statement_for(
    function: ast.FunctionDef, docstring: str, ask: Callable[[str], str] | None, context: str = ""
) -> str:
    """`docstring` is the part that may be shown. Raises Unfit."""
    fault = docstring_fault(function, docstring)
    if not ask:
        if fault:
            raise Unfit(fault)
        return docstring
    code = fenced(
        f"{signature_of(function)}:\n{textwrap.indent(body_of(function), '    ')}", "python"
    )
    about = f"\n\nIts docstring:\n\n{docstring}" * bool(docstring)
    about += f"\n\nIt is part of a solution to this problem:\n\n{context}" * bool(context)
    request = _REQUEST.format(name=function.name, code=code, context=about)
    cause = "it gave the code away, or said too little"
    try:
        for prompt in (request, request + _AGAIN):
            reply = final_answer(ask(prompt)).strip()
            if _says_enough(reply) and not _holds_code(reply) and not gives_away(reply, function):
                return reply
    except ModelError as error:
        cause = str(error)
    if fault:
        raise Unfit(f"the model wrote no usable statement: {cause}")
    return docstring


def docstring_fault(function: ast.FunctionDef, docstring: str) -> str:
    if not docstring.strip():
        return "it has no docstring (--model writes statements)"
    if not _says_enough(docstring):
        return "its docstring says too little (--model writes statements)"
    return "its docstring gives the code away" * gives_away(docstring, function)


def _says_enough(text: str) -> bool:
    return len(re.findall(r"[^\W\d_]{2,}|[\u3040-\u9fff]", text)) >= _LEAST_WORDS


def gives_away(text: str, function: ast.FunctionDef) -> bool:
    """Whether most of the function's body can be copied from the text, as it is or renamed."""
    body = _tokens(re.sub(r"^return ", "", body_of(function)))
    told = _tokens(text)
    if len(body) < _RUN:
        return False
    if _share_quoted(body, told, _RUN) > _MOST_QUOTED:
        return True
    # With the names blanked, only a far longer run is no accident.
    return _share_quoted(_blanked(body), _blanked(told), 4 * _RUN) > _MOST_QUOTED


def _tokens(text: str) -> list[str]:
    return re.findall(r"\w+|[^\w\s`()]", text.replace('"', "'"))


def _blanked(tokens: list[str]) -> list[str]:
    return ["_" if t.isidentifier() and not keyword.iskeyword(t) else t for t in tokens]


def _share_quoted(body: list[str], told: list[str], run: int) -> float:
    runs = {tuple(told[n : n + run]) for n in range(len(told) - run + 1)}
    starts = [n for n in range(len(body)) if tuple(body[n : n + run]) in runs]
    return len({n + step for n in starts for step in range(run)}) / len(body)


def _holds_code(reply: str) -> bool:
    """Other code than the reference's would do the task's work just as well."""
    blocks = [*re.findall(r"(?s)```[^\n]*\n(.*?)(?:```|$)", reply), *reply.split("\n\n")]
    nodes = [node for block in blocks for node in parse(textwrap.dedent(block)) or ()]
    return any(isinstance(node, _CODE) and not _is_outline(node) for node in nodes)


def _is_outline(node: ast.stmt) -> bool:
    return isinstance(node, ast.FunctionDef) and body_of(node) in ("", "pass", "...")


def body_of(function: ast.FunctionDef) -> str:
    """Without its docstring, comments and layout."""
    return "\n".join(map(ast.unparse, function.body[ast.get_docstring(function) is not None :]))


def signature_of(function: ast.FunctionDef) -> str:
    """With its decorators, which are part of how it behaves."""
    outline = copy.copy(function)
    outline.body = [ast.Pass()]
    return ast.unparse(outline).rpartition(":")[0]


def without_examples(docstring: str, lines: Collection[int]) -> str:
    """Takes out the doctests that begin on these lines."""
    kept = docstring.split("\n")
    for example in reversed(doctest.DocTestParser().get_examples(docstring) if lines else []):
        if example.lineno in lines:
            size = example.source.count("\n") + example.want.count("\n")
            del kept[example.lineno : example.lineno + size]
    return "\n".join(kept)
