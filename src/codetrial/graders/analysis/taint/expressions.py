"""Evaluates expressions, and splits the state on conditions."""

import ast
from abc import ABC, abstractmethod
from dataclasses import replace

from codetrial.graders.analysis.names import dotted
from codetrial.graders.analysis.taint import deferred, guards, library, sources, strings
from codetrial.graders.analysis.taint.call import Call
from codetrial.graders.analysis.taint.context import Context, Outcome
from codetrial.graders.analysis.taint.operators import constant_value, operate
from codetrial.graders.analysis.taint.values import (
    CLEAN,
    Kind,
    Origin,
    State,
    Value,
    container,
    join_all,
    merge,
    mix,
    source,
)

_STAR_EXPORTS = {
    "os": ("system", "popen"),
    "subprocess": ("run", "call", "check_call", "check_output", "Popen"),
    "pickle": ("load", "loads"),
    "flask": ("request",),
}
_Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp


class Expressions(ABC):
    def __init__(self, context: Context) -> None:
        self.context = context
        self.values: dict[ast.AST, Value] = {}
        """Each expression's latest value, so that a guard need not evaluate it again."""
        self.calls: dict[ast.AST, Call | Outcome] = {}
        self.tests: dict[str, ast.expr] = {}
        """The conditions that variables hold, as after `ok = name in ALLOWED`."""

    @abstractmethod
    def call(self, node: ast.Call, state: State) -> Value: ...

    @abstractmethod
    def assign(self, target: ast.expr, value: Value, state: State) -> None: ...

    def evaluate(self, node: ast.expr | None, state: State) -> Value:
        if node is None:
            return CLEAN
        self.context.steps += 1
        value = self.values[node] = self._evaluate(node, state)
        return value

    def _evaluate(self, node: ast.expr, state: State) -> Value:
        match node:
            case ast.Name():
                return self.variable(node.id, node.lineno, state)
            case ast.Constant():
                return constant_value(node.value)
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(number))):
                return constant_value(-number)
            case ast.Call():
                return self.call(node, state)
            case ast.Attribute():
                found = self.attribute(node, self.evaluate(node.value, state), state)
                getter = deferred.getter(node, found.definition)
                return self.call(getter, state) if getter else found
            case ast.Subscript():
                return self._subscript(node, state)
            case ast.BinOp():
                left, right = self.evaluate(node.left, state), self.evaluate(node.right, state)
                return operate(node.op, left, right)
            case ast.JoinedStr():
                return strings.concatenate([self.evaluate(part, state) for part in node.values])
            case ast.FormattedValue():
                form = self.evaluate(node.format_spec, state).text or ""
                form = chr(node.conversion) if node.conversion > 0 else form
                return strings.converted(self.evaluate(node.value, state), form)
            case ast.List() | ast.Tuple() | ast.Set():
                return self._sequence(node, state)
            case ast.Dict():
                return self._dictionary(node, state)
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                return self._comprehension(node, state.copy())
            case ast.IfExp():
                self.evaluate(node.test, state)
                branches = ((node.body, True), (node.orelse, False))
                return join_all(
                    self.evaluate(branch, self.assume(node.test, holds, state))
                    for branch, holds in branches
                )
            case ast.BoolOp():
                return self._boolean(node, state)
            case ast.NamedExpr():
                value = self.evaluate(node.value, state)
                self.assign(node.target, value, state)
                return value
            case ast.Await() | ast.Starred():
                return self.evaluate(node.value, state)
            case ast.Lambda():
                return self._lambda(node, state.copy())
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr):
                self.evaluate(child, state)
        return CLEAN

    def variable(self, name: str, line: int, state: State) -> Value:
        context = self.context
        if name in state.variables:
            return state.variables[name]
        value = context.module_variables.get(name)
        stored = context.fields.get((None, name))
        if value is not None or stored is not None:
            return join_all(found for found in (value, stored) if found is not None)
        full = context.module.aliases.get(name) or self._from_star(name)
        return _as_cleared(sources.named(full.removeprefix("builtins."), line), state)

    def _from_star(self, name: str) -> str:
        modules = (m for m in self.context.module.starred if name in _STAR_EXPORTS.get(m, ()))
        return next((f"{module}.{name}" for module in modules), name)

    def attribute(self, node: ast.Attribute, owner: Value, state: State) -> Value:
        name, line = node.attr, node.lineno
        if (stored := state.variables.get(dotted(node))) is not None:
            return stored
        if (untrusted := sources.field(owner, name, line)) is not None:
            return _as_cleared(untrusted, state)
        if (stored := self.context.fields.get((None, f"{owner.name}.{name}"))) is not None:
            return _as_cleared(stored, state)
        if owner.name == "<model>" and isinstance(owner.constant, frozenset):
            return CLEAN if f".{name}" in owner.constant else state.part(owner, f".{name}")
        if owner.definition is not None:
            if (method := self.context.method(owner.definition, name)) is not None:
                return Value(definition=method)
            found = owner.item(name) or self.context.attribute(owner.definition, name)
            if found is not None:
                return _as_cleared(found, state)
            if not owner.taints:
                return _as_cleared(sources.named(f"{owner.name}.{name}", line), state)
        if owner.name and owner.taints and all(t.label == (owner.name,) for t in owner.taints):
            return _as_cleared(sources.named(f"{owner.name}.{name}"[:200], line), state)
        if owner.name == sources.PATH and name in ("name", "stem", "suffix"):
            return state.part(owner, f".{name}").made_safe(Kind.PATH)
        if owner.name == "<number>" or name == "__name__":
            return CLEAN
        return state.part(owner, f".{name}", owner.name if name == "parent" else "")

    def _subscript(self, node: ast.Subscript, state: State) -> Value:
        owner, key = self.evaluate(node.value, state), self.evaluate(node.slice, state)
        if isinstance(node.slice, ast.Slice):
            piece = state.part(owner, "[:]", "list" if owner.name == "list" else "")
            return replace(piece, text=owner.text and owner.text + "\0")
        if owner.name == "<match>":
            return mix([owner])
        return library.subscript(owner, key, state)

    def _sequence(self, node: ast.List | ast.Tuple | ast.Set, state: State) -> Value:
        items: list[tuple[object, Value]] = []
        exact = True
        for index, element in enumerate(node.elts):
            exact = exact and not isinstance(element, ast.Starred)
            items.append((index if exact else None, self.evaluate(element, state)))
        return container("tuple" if isinstance(node, ast.Tuple) else "list", items)

    def _dictionary(self, node: ast.Dict, state: State) -> Value:
        keys = [self.evaluate(key, state) for key in node.keys]
        values = [self.evaluate(value, state) for value in node.values]
        if None in node.keys or any(key.taints for key in keys):
            return mix([*keys, *values], "dict")
        names = (key.constant if key.text is None else key.text for key in keys)
        return container("dict", zip(names, values, strict=True))

    def _comprehension(self, node: _Comprehension, state: State) -> Value:
        for loop in node.generators:
            self.assign(loop.target, state.element(self.evaluate(loop.iter, state)), state)
            for condition in loop.ifs:
                self.evaluate(condition, state)
                state = self.assume(condition, True, state)
        if isinstance(node, ast.DictComp):
            key, value = self.evaluate(node.key, state), self.evaluate(node.value, state)
            is_fixed = key.safe == Kind.ALL
            return container("dict", [(None, value)]) if is_fixed else mix([key, value], "dict")
        return container("list", [(None, self.evaluate(node.elt, state))])

    def _boolean(self, node: ast.BoolOp, state: State) -> Value:
        results = []
        current = state
        for operand in node.values:
            results.append(self.evaluate(operand, current))
            if isinstance(operand, ast.NamedExpr | ast.Compare) and current is not state:
                state.variables = {**current.variables, **state.variables}
            current = self.assume(operand, isinstance(node.op, ast.And), current)
        # `a and b` is `a` only when `a` is empty.
        return results[-1] if isinstance(node.op, ast.And) else join_all(results)

    def _lambda(self, node: ast.Lambda, state: State) -> Value:
        for item in node.args.args:
            state.variables[item.arg] = source(Origin.PARAMETER, item.arg, item.lineno)
        self.evaluate(node.body, state)
        return Value(definition=node)

    def assume(self, test: ast.expr, holds: bool, state: State) -> State:
        """A copy of the state, on the path where the evaluated test came out as `holds`."""
        match test:
            case ast.UnaryOp(op=ast.Not()):
                return self.assume(test.operand, not holds, state)
            case ast.NamedExpr() | ast.Await():
                return self.assume(test.value, holds, state)
            case ast.Name() if test.id in self.tests:
                return self.assume(self.tests[test.id], holds, state)
            case ast.Call(func=ast.Name(id="bool"), args=[inner]):
                return self.assume(inner, holds, state)
            case ast.BoolOp() if isinstance(test.op, ast.And) == holds:
                for operand in test.values:
                    state = self.assume(operand, holds, state)
                return state
            case ast.BoolOp():
                return merge(self.assume(part, holds, state) for part in test.values) or state
        result = state.copy()
        for label, kinds in list(self._facts(test, holds)):
            result.clear(label, kinds)
        if not holds and isinstance(test, ast.Name) and test.id in result.variables:
            result.variables[test.id] = CLEAN  # It is empty here.
        return result

    def _facts(self, test: ast.expr, holds: bool) -> guards.Facts:
        match test:
            case ast.Compare():
                yield from guards.of_comparison(test, self.values, holds)
                return
            case ast.Call(
                func=ast.Name(id="all" | "any" as name),
                args=[ast.GeneratorExp() | ast.ListComp() as each],
            ):
                if holds == (name == "all"):
                    proven = self.assume(each.elt, holds, State()).cleared
                    yield from proven.items()
                    yield from guards.whole(iter(proven.items()))
                return
            # An empty collection of what is not allowed.
            case ast.BinOp(op=ast.Sub()) if not holds:
                sides = (self.values.get(side, CLEAN) for side in (test.left, test.right))
                yield from guards.of_subset(*sides)
            case ast.ListComp(generators=[loop]) | ast.SetComp(generators=[loop]) if not holds:
                if len(loop.ifs) == 1 and isinstance(loop.ifs[0], ast.Compare):
                    yield from guards.whole(self._facts(loop.ifs[0], False))
        called = self.calls.get(test)
        if isinstance(called, Outcome):
            yield from called.proves.get(holds, {}).items()
        elif called is not None:
            yield from guards.of_call(called, holds)
        yield from guards.of_value(self.values.get(test, CLEAN), holds)


def _as_cleared(value: Value, state: State) -> Value:
    """Applies the guards passed so far to a value that is read afresh."""
    for taint in value.taints if state.cleared else ():
        for size in range(1, len(taint.label) + 1):
            if kinds := state.cleared.get(taint.label[:size]):
                value = value.made_safe(kinds, taint.label[:size])
    return value
