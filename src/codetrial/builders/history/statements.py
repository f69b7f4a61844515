"""A task's statement, from a commit's message."""

import ast
import re
from collections.abc import Callable, Iterator

from codetrial.builders.base import Unfit
from codetrial.builders.history.commits import Change
from codetrial.core.sources import File
from codetrial.languages.python.parsing import parse
from codetrial.languages.replies import final_answer
from codetrial.strategies.prompting import fenced

_TRAILER = re.compile(r"(?im)^([\w-]+-by|change-id|git-svn-id): .*\n?|^\(cherry picked from .*\n?")
_SHOWN_CHARACTERS = 20_000
_TELLING_LINE = 20
"""A shorter line of the fix may well be in a statement by chance."""
_REQUEST = """\
Write the issue that this commit resolves, for a programmer who has the repository as it was before.
Say what is wrong or missing, and what should happen, exactly enough to meet the tests below.
Do not say how to fix it, quote the change, or mention the tests. Reply with the issue alone.

The commit's message:

{message}

Its change:

{code}

Its tests:

{tests}"""


def statement_for(message: str, change: Change, ask: Callable[[str], str] | None) -> str:
    statement = _TRAILER.sub("", message).strip()
    if ask:
        patches = (change.reference_patch, change.test_patch)
        code, tests = (fenced(patch[:_SHOWN_CHARACTERS], "diff") for patch in patches)
        reply = final_answer(
            ask(_REQUEST.format(message=statement, code=code, tests=tests))
        ).strip()
        if reply and not _gives_away(reply, change.reference_patch):
            statement = reply
    if not statement:
        raise Unfit("it has no message")
    # Nobody could guess the names that the hidden tests call.
    if names := "\n".join(_new_names(change)):
        statement += f"\n\nDefine these:\n\n{names}"
    return statement


def _gives_away(reply: str, patch: str) -> bool:
    added = [line.strip() for line in re.findall(r"(?m)^\+(?!\+\+ )(.*)", patch)]
    telling = [line for line in added if len(line) >= _TELLING_LINE and not line.startswith("def ")]
    return bool(telling) and 2 * sum(line in reply for line in telling) >= len(telling)


def _new_names(change: Change) -> Iterator[str]:
    used = set(re.findall(r"\w+", change.test_patch))
    for path, file in change.code.items():
        if path.endswith(".py"):
            old = dict(_definitions(path, change.before.get(path)))
            for name, outline in _definitions(path, file):
                called = name.removesuffix(".__init__").rpartition(".")[2]
                if old.get(name) != outline and called in used:
                    yield f"- `{outline}` in {path}"


def _definitions(path: str, file: File | None) -> Iterator[tuple[str, str]]:
    """Each dotted name, with how it is called."""
    for node in parse(file[0] if file else b"") or ():
        prefix, members = "", [node]
        if isinstance(node, ast.ClassDef):
            yield node.name, f"class {node.name}"
            prefix, members = f"{node.name}.", node.body
        elif isinstance(node, ast.ImportFrom) and _is_export(node, path):
            yield from ((each.asname or each.name,) * 2 for each in node.names)
        for member in members:
            if isinstance(member, ast.Assign | ast.AnnAssign):
                targets = member.targets if isinstance(member, ast.Assign) else [member.target]
                yield from ((prefix + t.id,) * 2 for t in targets if isinstance(t, ast.Name))
            if isinstance(member, ast.FunctionDef | ast.AsyncFunctionDef):
                # A default's value may be the very fix.
                member.args.defaults = [ast.Constant(...) for _ in member.args.defaults]
                member.args.kw_defaults = [d and ast.Constant(...) for d in member.args.kw_defaults]
                yield prefix + member.name, f"{prefix}{member.name}({ast.unparse(member.args)})"


def _is_export(node: ast.ImportFrom, path: str) -> bool:
    *packages, name = path.split("/")
    is_own = node.level > 0 or (node.module or "").partition(".")[0] in packages
    return is_own and name == "__init__.py"
