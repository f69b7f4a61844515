"""Follows the paths through one function's statements."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field

from codetrial.graders.analysis.names import Function, bindings, dotted, last, words
from codetrial.graders.analysis.taint import guards, sources
from codetrial.graders.analysis.taint.context import Context, Outcome
from codetrial.graders.analysis.taint.effects import Effects
from codetrial.graders.analysis.taint.operators import operate
from codetrial.graders.analysis.taint.values import CLEAN, State, Value, container, merge

_NEVER_RETURNS = words("abort exit _exit quit")
_LOOP_ROUNDS = 4
# Tests of these never lead to another saved condition.
_SELF_CONTAINED = ast.Call | ast.BinOp | ast.ListComp | ast.SetComp


@dataclass(slots=True)
class Exit:
    line: int
    value: Value
    state: State
    states: dict[bool, State]
    """The state if the result is true, and if it is false, where it can be."""


@dataclass(slots=True)
class _Loop:
    breaks: list[State] = field(default_factory=list)
    continues: list[State] = field(default_factory=list)


class Statements(Effects):
    """Each method takes the state before a statement, and gives the one after, or None."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.exits: list[Exit] = []
        self.yielded: list[Value] = []
        self._loops: list[_Loop] = []
        self._raising: list[list[State]] = []

    def block(self, body: Iterable[ast.stmt], state: State | None) -> State | None:
        for statement in body:
            if state is None:
                break
            if self._raising:
                self._raising[-1].append(state.copy())
            state = self._statement(statement, state)
        return state

    def _statement(self, node: ast.stmt, state: State) -> State | None:
        match node:
            case ast.Expr():
                return self._expression(node.value, state)
            case ast.Assign() | ast.AnnAssign() | ast.AugAssign():
                self._assignment(node, state)
            case ast.If():
                return self._if(node, state)
            case ast.For() | ast.AsyncFor() | ast.While():
                return self._loop(node, state)
            case ast.Try() | ast.TryStar():
                return self._try(node, state)
            case ast.With() | ast.AsyncWith():
                for item in node.items:
                    value = self.evaluate(item.context_expr, state)
                    if item.optional_vars:
                        self.assign(item.optional_vars, value, state)
                return self.block(node.body, state)
            case ast.Match():
                return self._match(node, state)
            case ast.Return():
                self.leave(node.value, node.lineno, state)
                return None
            case ast.Raise():
                self.evaluate(node.exc, state)
                return None
            case ast.Break() | ast.Continue() if self._loops:
                loop = self._loops[-1]
                (loop.breaks if isinstance(node, ast.Break) else loop.continues).append(state)
                return None
            case ast.Assert():
                self.evaluate(node.test, state)
                return self.assume(node.test, True, state)
            case _:
                self._declaration(node, state)
        return state

    def leave(self, node: ast.expr | None, line: int, state: State) -> None:
        value = self.evaluate(node, state)
        if node is None or isinstance(node, ast.Constant):
            states = {bool(node and node.value): state}
        else:
            states = {holds: self.assume(node, holds, state) for holds in (True, False)}
        self.exits.append(Exit(line, value, state, states))

    def _expression(self, node: ast.expr, state: State) -> State | None:
        self.evaluate(node, state)
        if isinstance(node, ast.Yield | ast.YieldFrom) and node.value:
            self.yielded.append(self.values[node.value])
        node = node.value if isinstance(node, ast.Await) else node
        if not isinstance(node, ast.Call):
            return state
        called = self.calls.get(node)
        if isinstance(called, Outcome):
            return state if called.returns else None
        name = dotted(node.func)
        stops = last(name) in _NEVER_RETURNS and name.count(".") <= 1 and "trans" not in name
        return None if stops or name == "parser.error" else state

    def _assignment(self, node: ast.Assign | ast.AnnAssign | ast.AugAssign, state: State) -> None:
        if node.value is None:
            return
        value = self.evaluate(node.value, state)
        if isinstance(node, ast.AugAssign):
            value = operate(node.op, self.evaluate(node.target, state), value)
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            self.assign(target, value, state)
            if isinstance(target, ast.Name) and self._is_condition(node.value, target.id):
                self.tests[target.id] = node.value

    def _is_condition(self, node: ast.expr, name: str) -> bool:
        if not isinstance(node, ast.Compare | ast.BoolOp | ast.UnaryOp | _SELF_CONTAINED):
            return False
        if isinstance(node, ast.BinOp) and not isinstance(node.op, ast.Sub):
            return False
        # One that reads another saved condition could lead back to itself.
        names = {child.id for child in ast.walk(node) if isinstance(child, ast.Name)}
        conditions = (
            n for n in names if n in self.tests and not isinstance(self.tests[n], _SELF_CONTAINED)
        )
        return name not in names and (isinstance(node, _SELF_CONTAINED) or not any(conditions))

    def _declaration(self, node: ast.stmt, state: State) -> None:
        if isinstance(node, Function):
            state.variables[node.name] = Value(definition=node)
        elif isinstance(node, ast.ClassDef):
            state.variables[node.name] = Value(name="self", definition=node)
            inner = self.block(node.body, state.copy()) or state
            for name, value in inner.variables.items():
                if value is not state.variables.get(name) and value.definition is None:
                    self.context.store(node, name, value)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            for name, full in bindings(node):
                state.variables[name] = sources.named(full.removeprefix("builtins."), node.lineno)
        elif isinstance(node, ast.Global):
            self.global_names.update(node.names)

    def _if(self, node: ast.If, state: State) -> State | None:
        self.evaluate(node.test, state)
        if isinstance(node.test, ast.Constant):
            return self.block(node.body if node.test.value else node.orelse, state)
        taken, skipped = (self.assume(node.test, holds, state) for holds in (True, False))
        return merge([self.block(node.body, taken), self.block(node.orelse, skipped)])

    def _loop(self, node: ast.For | ast.AsyncFor | ast.While, state: State) -> State | None:
        loop = _Loop()
        self._loops.append(loop)
        sequence = CLEAN if isinstance(node, ast.While) else self.evaluate(node.iter, state)
        again = None
        # Rounds multiply with nesting, so deep loops get only the two that carry data around.
        for _ in range(max(_LOOP_ROUNDS - len(self._loops) + 1, 2 if len(self._loops) < 7 else 1)):
            again = merge(
                [self.block(node.body, self._enter(node, sequence, state)), *loop.continues]
            )
            widened = merge([state, again]) or state
            if widened.variables == state.variables:
                break
            state = widened
        self._loops.pop()
        if isinstance(node, ast.While):
            endless = isinstance(node.test, ast.Constant) and node.test.value
            self.evaluate(node.test, state)
            done = None if endless else self.assume(node.test, False, state)
        else:
            done = state.copy()
            for label, kinds in guards.whole(iter(again.cleared.items() if again else ())):
                done.clear(label, kinds)
        return merge([self.block(node.orelse, done), *loop.breaks])

    def _enter(
        self, node: ast.For | ast.AsyncFor | ast.While, sequence: Value, state: State
    ) -> State:
        if isinstance(node, ast.While):
            self.evaluate(node.test, state)
            return self.assume(node.test, True, state)
        inside = state.copy()
        self.assign(node.target, inside.element(sequence), inside)
        return inside

    def _try(self, node: ast.Try | ast.TryStar, state: State) -> State | None:
        self._raising.append([])
        finished = self.block(node.body, state.copy())
        raised = merge([state, *self._raising.pop()]) or state
        if self._raising:
            self._raising[-1].append(raised)
        ends = [self.block(node.orelse, finished)]
        for handler in node.handlers:
            caught = raised.copy()
            if handler.name:
                caught.variables[handler.name] = sources.named(handler.name, handler.lineno)
            ends.append(self.block(handler.body, caught))
        after = merge(ends)
        if after is None:
            self.block(node.finalbody, raised.copy())
        return self.block(node.finalbody, after)

    def _match(self, node: ast.Match, state: State) -> State | None:
        subject = self.evaluate(node.subject, state)
        ends: list[State | None] = []
        for case in node.cases:
            inside = state.copy()
            patterns = list(ast.walk(case.pattern))
            if not any(
                isinstance(p, ast.MatchAs | ast.MatchStar | ast.MatchClass | ast.MatchMapping)
                for p in patterns
            ):
                for label, kinds in guards.of_equality(subject, CLEAN):
                    inside.clear(label, kinds)
            for pattern in patterns:
                if name := getattr(pattern, "name", None) or getattr(pattern, "rest", None):
                    inside.variables[name] = inside.part(subject, name)
            if case.guard:
                self.evaluate(case.guard, inside)
                inside = self.assume(case.guard, True, inside)
            ends.append(self.block(case.body, inside))
        final = node.cases[-1]
        exhaustive = isinstance(final.pattern, ast.MatchAs) and not final.pattern.pattern
        return merge(ends if exhaustive and not final.guard else [*ends, state])

    def generated(self) -> Value:
        return container("list", ((None, value) for value in self.yielded))
