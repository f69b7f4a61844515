"""Decides whether a function can be asked for, and with which statement and tests."""

import ast
import dataclasses
import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from codetrial.builders.base import Unfit
from codetrial.builders.chains import fair_calls, statements
from codetrial.builders.chains.assembly import Turn, assemble
from codetrial.builders.chains.graph import Graph
from codetrial.builders.chains.modules import Key
from codetrial.builders.chains.recordings import Case, commonest
from codetrial.core.environments import Environment
from codetrial.core.tasks import Task
from codetrial.graders import tests
from codetrial.graders.base import Workshop
from codetrial.languages.python.parsing import parse
from codetrial.suites.chains import Link, call_fault, with_chain

_UNSTEADY = "its results are not the same when it is called alone"


@dataclass(frozen=True, slots=True, kw_only=True)
class Selector:
    graph: Graph
    workshop: Workshop
    environment_for: Callable[[Iterable[str]], Environment]
    """That of a task which imports these top-level modules."""
    ask: Callable[[str], str] | None
    context: str = ""
    """The problem that the functions help to solve."""

    def objection(self, key: Key) -> str:
        """What rules the function out before anything is run."""
        if not (function := self.graph.function(key)):
            return "it is not made by one plain `def`"
        try:
            pieces = [p for need in self.graph.reach([key]) for p in self.graph.pieces(need)]
        except Unfit as reason:
            return str(reason)
        if touches := next(filter(None, (piece.touches for piece in pieces)), ""):
            return f"it depends on {touches}"
        return "" if self.ask else statements.docstring_fault(function, _docstring(function))

    def turn(self, key: Key, cases: Sequence[Case]) -> Turn | Unfit:
        try:
            return self._turn(key, self._steady(cases))
        except Unfit as reason:
            return reason

    def _turn(self, key: Key, cases: list[Case]) -> Turn:
        function = self._flat(key)
        own = [case for case in cases if case.seen.test == str(key)]
        others = [case for case in cases if case not in own]
        docstring = _docstring(function)
        if not others:
            # The doctests are all that there is, so the later half of them is held back.
            lines = sorted({case.seen.example for case in own})
            held = lines[(len(lines) + 1) // 2 :]
            others = [case for case in own if case.seen.example in held]
            own = [case for case in own if case not in others]
            docstring = statements.without_examples(docstring, held)
        if len(cases) < 2:
            raise Unfit("its tests make only one call of it, which would be the example")
        docstring = inspect.cleandoc(docstring).strip()
        text = statements.statement_for(function, docstring, self.ask, self.context)
        link = Link(name=key.name, statement=text, signature=statements.signature_of(function))
        tried = len(cases)
        while True:
            example, hidden = fair_calls.choose(function, text, own, others)
            turn = self._with_tests(link, example, hidden)
            failed, detail = self._failures(key, turn)
            if not failed:
                return turn
            wrong = [[*example, *hidden][index] for index in failed]
            own, others = ([case for case in each if case not in wrong] for each in (own, others))
            if 2 * len(wrong) > len(example) + len(hidden) or 2 * len(own + others) <= tried:
                raise Unfit(f"{_UNSTEADY}: {detail}")

    def _flat(self, key: Key) -> ast.FunctionDef:
        function = (parse(self.graph.pieces(key)[0].code) or [])[0]
        assert isinstance(function, ast.FunctionDef)
        return function

    def _steady(self, cases: Sequence[Case]) -> list[Case]:
        if not cases:
            raise Unfit("no passing test calls it")
        for case in cases:
            # A function that is passed in may be the one that looks outside.
            if case.outcome.touches and "lambda" not in case.seen.arguments:
                raise Unfit(f"it depends on {case.outcome.touches}")
        faults = [self._fault(case) for case in cases]
        sound = [case for case, fault in zip(cases, faults, strict=True) if not fault]
        # A contest program's helper that is ever unsteady shares state with the rest of it.
        if faults.count(_UNSTEADY) > (0 if self.context else len(sound)):
            raise Unfit(_UNSTEADY)
        if not sound:
            raise Unfit(commonest(faults))
        return sound

    def _fault(self, case: Case) -> str:
        outcome = case.outcome
        if outcome.fault:
            return outcome.fault
        if outcome.touches or case.seen.returns not in ("", outcome.returns):
            return _UNSTEADY
        if call_fault(fair_calls.as_call(case)) or None in self._needs(case):
            return "its calls cannot be written down"
        return ""

    def _needs(self, case: Case) -> set[Key | None]:
        modules = self.graph.modules
        return {
            modules.resolve(modules.by_path[path], name) if path in modules.by_path else None
            for path, name in (*case.seen.needs, *case.outcome.needs)
        }

    def _with_tests(self, link: Link, example: list[Case], hidden: list[Case]) -> Turn:
        shown, calls = (
            tuple(fair_calls.as_call(case, link.statement) for case in cases)
            for cases in (example, hidden)
        )
        cases = [*example, *hidden]
        return Turn(
            replace(link, examples=shown, calls=calls),
            frozenset(name for c in cases for name in (*c.seen.imports, *c.outcome.imports)),
            frozenset(need for case in cases for need in self._needs(case) if need),
        )

    def _failures(self, key: Key, turn: Turn) -> tuple[tuple[int, ...], str]:
        """The calls that the function fails outside its project, as an answer would be graded."""
        alone = assemble(self.graph, [key], {key: turn})
        blank = Task(id=key.name, steps=(), environment=self.environment_for(alone.packages))
        task = with_chain(blank, alone.chain)
        grading = replace(self.workshop.grading, extent="every-input")
        workshop = dataclasses.replace(self.workshop, grading=grading)
        grade = tests.grade_checks(task, task.steps[0].checks, task.steps[0].reference, workshop)
        failed = tuple(index for check in grade.checks for index in check.failed_inputs)
        if grade.status != "pass" and not failed:
            raise Unfit(f"it does not run outside its project: {grade.detail}")
        return failed, grade.detail


def _docstring(function: ast.FunctionDef) -> str:
    return ast.get_docstring(function, clean=False) or ""
