"""A reply's code that is not its answer, kept for the names that the answer turns out to lack."""

import ast
import re

from codetrial.languages.python.names import BUILTINS
from codetrial.languages.python.reply.pruning import is_foreign_import
from codetrial.languages.python.statements import Statement, bound_by, reachable, used_by

_SETTING = r"sys\.set|(?:decimal\.)?getcontext\("


class Spares:
    def __init__(self) -> None:
        self.statements: list[Statement] = []

    def keep(self, block: list[Statement]) -> None:
        block = [s for s in block if not s.names.returns and not s.is_main_guard]
        fresh = bound_by(s for s in block if not _is_loop(s)) - {"*", "_"}
        current = [s for s in self.statements if s.is_import or not s.names.sets & fresh]
        self.statements = current + block

    def lacking_in(
        self, program: list[Statement], entry_points: set[str], known: set[str]
    ) -> list[Statement]:
        bound = bound_by(program)
        usable = [
            s
            for s in self.statements
            if (not s.names.binds & bound or _is_loop(s) or s.is_import)
            # A line quoted from inside a function reads its locals, or hides `sum` or `max`.
            and (
                s.name
                or s.is_import
                or (s.names.uses_now <= known and not s.names.binds & BUILTINS)
            )
        ]
        settings = [s for s in usable if re.match(_SETTING, s.code)]
        wanted = used_by([*program, *settings]) | entry_points
        lacking = (reachable(wanted - bound, usable) - bound) & bound_by(usable)
        present = {s.code for s in program}
        return [s for s in usable if s.code not in present and _supplies(s, lacking)]


def _supplies(statement: Statement, lacking: set[str]) -> bool:
    names = statement.names
    if statement.is_import:
        wildcard = "*" in names.binds and not is_foreign_import(statement)
        return bool(names.binds & lacking or wildcard or "__future__" in statement.code)
    if re.match(_SETTING, statement.code):
        return True
    # A decorator or a call can fill what is lacking without naming it as a target.
    fills = (statement.code.startswith("@") or not names.binds) and names.uses_now & lacking
    return bool(names.sets & lacking or fills)


def _is_loop(statement: Statement) -> bool:
    return isinstance(statement.node, ast.For | ast.While | ast.AugAssign)
