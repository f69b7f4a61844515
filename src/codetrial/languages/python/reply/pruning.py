"""Tells an answer from the demonstrations and tests around it."""

import ast
import re
import sys

from codetrial.languages.python.names import BUILTINS, root_name
from codetrial.languages.python.statements import Statement, bound_by, reachable, used_by, users_of

_TALKING = {"print", "pprint", "input", "exit", "quit", "help", "breakpoint", "display"}
_RUNNERS = {"unittest", "pytest", "doctest", "testmod", "timeit", "cProfile", "plt"}
_TALKING_CODE = r"(?m)^[ \t]*+assert\b|\bsys\.(?:std(?:in|out)\.(?:read|write)\w*\(|exit\(|argv)"
_TEST_NAME = r"(?i:_?(?:run_?)?(?:all_)?tests?(?:_.*|\d*)|main|demo\w*|check)|Test[A-Z_]\w*"
_DEMO_HEADING = (
    r"(?im)^#\W*+(?:(?:some|a few|quick|simple|basic|run|the|your) +)*+"
    r"(?:examples?|usage|tests?|testing|demo\w*|driver|sample (?:usage|input|run)|try it)\b"
)


def is_test(statement: Statement) -> bool:
    runner = statement.names.uses_now & {"unittest", "pytest", "TestCase", "given"}
    return bool(statement.name and (runner or re.fullmatch(_TEST_NAME, statement.name)))


def talks(statement: Statement) -> bool:
    """Prints, asks, asserts or runs tests as the module loads."""
    if statement.name or statement.is_import:
        return False
    calls = statement.names.calls_now & (_TALKING | _RUNNERS)
    return bool(calls or statement.is_main_guard or re.search(_TALKING_CODE, statement.code))


def is_foreign_import(statement: Statement) -> bool:
    """Such as `from solution import f`, with which the model's tests load its answer."""
    if not isinstance(statement.node, ast.ImportFrom):
        return False
    package = (statement.node.module or "").partition(".")[0]
    return package not in sys.stdlib_module_names and package != "numpy"


def without_demos(
    block: list[Statement], entry_points: set[str], needed: set[str]
) -> list[Statement]:
    """One block without its demonstrations. `needed` names what other blocks use."""
    return _Pruner(block, entry_points, needed).answer()


class _Pruner:
    def __init__(self, block: list[Statement], entry_points: set[str], needed: set[str]) -> None:
        self._block = block
        self._entry_points = entry_points
        definitions = [s for s in block if s.name]
        tools = {s.name for s in definitions if not is_test(s) and not self._shows_off(s)}
        # What the answer's functions read: a statement that first sets one of these must stay.
        self._core = reachable(entry_points | needed | tools, definitions)
        self._stateful = users_of(
            {s.name for s in definitions if s.names.changes & self._core}, definitions
        )
        self._unneeded = tools - reachable(entry_points | needed, definitions)
        self._drivers = users_of(entry_points, definitions) & self._unneeded
        self._showy = {s.name for s in definitions} - self._core
        self._fillers = self._stateful - users_of(entry_points | {"input"}, definitions)
        self._quiet = not any(map(talks, block))

    def _shows_off(self, definition: Statement) -> bool:
        """A function that only runs the answer for show, whatever its name."""
        uses = definition.names.uses
        shows = uses & _TALKING or re.search(_TALKING_CODE, definition.code)
        plain = not definition.code.startswith(("@", "class"))
        return bool(shows and plain and uses & self._entry_points and not definition.names.changes)

    def answer(self) -> list[Statement]:
        demos = self._demos()
        rest = [s for s in self._block if s not in demos]
        shown = reachable(used_by(demos), rest)
        setup = {s for s in rest if self._acts(s)}
        used = self._core.union(*(s.names.uses for s in setup))
        # A demonstration's variable is wanted only if the answer itself comes to read it.
        wanted = reachable(
            used, self._block, through=lambda s: set() if s in demos else s.names.sets
        )
        own = {s for s in rest if not s.names.sets & shown or s.names.sets & wanted} | setup
        wanted = reachable(used_by(own) | wanted, rest)
        defined = bound_by(rest)
        lacking = reachable(wanted - defined, [s for s in demos if not s.is_main_guard])
        return [
            s
            for s in self._block
            if s in own
            or (s not in demos and s.names.sets & (wanted | lacking))
            or (s.names.binds & (lacking - defined) and not s.is_main_guard)
            or (s.names.changes_now & (lacking - defined) and not talks(s))
        ]

    def _acts(self, statement: Statement) -> bool:
        """Does something on loading, beyond giving a name a value."""
        if statement.name or statement.is_import:
            return False
        names = statement.names
        if isinstance(statement.node, ast.Assign | ast.AnnAssign):
            settings = names.changes_now and names.calls_now  # `getcontext().prec = 50`
            return bool(settings or names.calls_now & self._stateful)
        return not statement.names.sets or bool(names.uses & (self._core - BUILTINS))

    def _demos(self) -> set[Statement]:
        demos: set[Statement] = set()
        spoiled: set[str] = set()
        defined: set[str] = set()
        headed = answered = False
        for statement in self._block:
            names = statement.names
            headed = answered and (headed or bool(re.search(_DEMO_HEADING, statement.above)))
            if statement.name in self._core:
                headed = False
            answered = answered or bool(names.binds & self._entry_points)
            # A second file in the block imports from the first.
            reloads = is_foreign_import(statement) and names.binds & defined & self._entry_points
            defined.add(statement.name)
            fills = headed and not demos and self._fills(statement)
            shows = self._is_demo(statement, headed and not fills)
            if shows or reloads or names.uses_now & spoiled:
                demos.add(statement)
                spoiled |= names.binds - self._core
            else:
                spoiled -= names.binds
        return demos

    def _is_demo(self, statement: Statement, headed: bool) -> bool:
        names = statement.names
        if statement.name:
            return statement.name in self._showy
        if statement.is_import:
            return False
        if statement.is_main_guard:
            return not (isinstance(statement.node, ast.If) and statement.node.orelse)
        if not statement.node:
            imports = statement.code.startswith(("import", "from"))
            return not (statement.names.sets & self._core or names.returns or imports)
        if isinstance(statement.node, ast.Expr) and not (names.calls_now or names.changes_now):
            return not isinstance(statement.node.value, ast.Constant) or statement.line > 2
        if headed:
            return not (statement.code.startswith("sys.set") or _rebinds(statement, self._core))
        if self._runs_answer(statement):
            return not self._prepares(statement)
        if names.uses_now & self._showy:
            return not names.calls_now & self._stateful
        sets_up = statement.names.sets & self._core or names.calls_now & self._stateful
        asks = "input" in names.calls_now
        plain = isinstance(statement.node, ast.Expr | ast.Assert)
        return talks(statement) and (asks or plain or not sets_up)

    def _fills(self, statement: Statement) -> bool:
        """Such as `build_table()`, which an example may well begin with."""
        match statement.node:
            case ast.Expr(ast.Call(ast.Name(name), [], [])):
                return name in self._fillers
        return False

    def _runs_answer(self, statement: Statement) -> bool:
        """Calls the answer: by name, through a driver, or by handing it to one."""
        names = statement.names
        if names.calls_now & (self._entry_points | self._drivers):
            return True
        takers = names.calls_now & ({"map", "filter"} | (self._unneeded - self._stateful))
        wraps = names.binds & self._entry_points
        # Such as `table["column"] = column.apply(f)`, where the answer never reads the table.
        tabulates = names.changes_now and not names.sets & self._core
        tabulates = tabulates and not names.calls_now & self._stateful
        return bool(names.uses_now & self._entry_points and (takers or tabulates) and not wraps)

    def _prepares(self, statement: Statement) -> bool:
        """Whether a call of the answer is set-up: it fills a table or registers something."""
        names = statement.names
        if talks(statement):
            return False
        match statement.node:
            case ast.Assign(value=value) if names.binds & self._entry_points:
                return root_name(value) not in names.binds  # Not `area = area(3)`.
        fills = statement.names.sets & self._core
        registers = names.calls_now & self._stateful and not names.binds and self._quiet
        return bool(fills or registers)


def _rebinds(statement: Statement, core: set[str]) -> bool:
    """Such as `f = cache(f)`."""
    names = statement.names
    return bool((names.binds & names.uses_now & core) - names.calls_now) and not talks(statement)
