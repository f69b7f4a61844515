"""Calls and assignments: everything that changes the state or reaches a sink."""

import ast
import re
from abc import abstractmethod
from dataclasses import replace

from codetrial.graders.analysis.names import Function, dotted, last, words
from codetrial.graders.analysis.taint import deferred, guards, library, sinks, sources, strings
from codetrial.graders.analysis.taint.call import Call
from codetrial.graders.analysis.taint.context import Context, Outcome
from codetrial.graders.analysis.taint.expressions import Expressions
from codetrial.graders.analysis.taint.operators import extended
from codetrial.graders.analysis.taint.values import (
    CLEAN,
    Kind,
    State,
    Value,
    container,
    join,
    join_all,
    mix,
)

_MAX_DEPTH = 6
_MAX_STEPS = 3000
"""Expressions for one entry point. Past this, calls are no longer followed."""
_ADDS_ONE = words("append add appendleft put insert")
_ADDS_MANY = words("extend update setdefault")
_NOT_HTML = re.compile(
    r"""(content-type['"](\] *=|,)|\.(mimetype|content_type) *=) *"""
    r"""['"](application/|text/(plain|csv))""",
    re.IGNORECASE,
)


class Effects(Expressions):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.global_names: set[str] = set()

    @abstractmethod
    def follow(self, function: Function | ast.Lambda, call: Call, state: State) -> Outcome: ...

    def call(self, node: ast.Call, state: State) -> Value:
        call, callee = self._evaluated(node, state)
        if isinstance(callee.definition, ast.ClassDef):
            return self._instance(callee.definition, call, state)
        if isinstance(callee.definition, Function | ast.Lambda) and self._may_follow(
            callee.definition
        ):
            return self._followed(callee.definition, call, state)
        self.calls[node] = call
        if (later := deferred.handed_over(node)) is not None:
            return mix([self.call(later, state)])
        if call.method == "parse_args":
            return sources.parsed_arguments(call, self.context.module)
        for kind, value in sinks.hits(call):
            if kind != Kind.HTML or not self._sets_other_content_type():
                self.context.check(kind, value, node.lineno)
        self._mutate(call, state)
        for label, kinds in list(guards.of_returning(call)):
            state.clear(label, kinds)
        return library.result(call, state)

    def _evaluated(self, node: ast.Call, state: State) -> tuple[Call, Value]:
        if isinstance(node.func, ast.Attribute):
            receiver = self.evaluate(node.func.value, state)
            callee = self.attribute(node.func, receiver, state)
            name = f"{receiver.name}.{node.func.attr}".removeprefix("builtins.")
            if callee.name == "<field>" or dotted(node.func) in state.variables:
                receiver, name = callee, callee.name if "." in callee.name else name
        else:
            callee = self.evaluate(node.func, state)
            receiver, name = callee if callee.name == "<field>" else CLEAN, callee.name
        positional = [self.evaluate(argument, state) for argument in node.args]
        named: dict[str, Value] = {}
        for keyword in node.keywords:
            value = self.evaluate(keyword.value, state)
            if keyword.arg is None and value.items is not None:
                named.update(("**" if k is None else str(k), item) for k, item in value.items)
            else:
                named[keyword.arg or "**"] = value
        return Call(node, name, last(name), receiver, positional, named), callee

    def _sets_other_content_type(self) -> bool:
        """A response's type is often set after its body, so the whole function is searched."""
        function = self.context.stack[-1] if self.context.stack else None
        if not isinstance(function, Function):
            return False
        text = "\n".join(self.context.module.lines[function.lineno : function.end_lineno])
        return bool(_NOT_HTML.search(text)) and "text/html" not in text

    def _may_follow(self, function: ast.AST) -> bool:
        context = self.context
        within_bounds = len(context.stack) < _MAX_DEPTH and context.steps < _MAX_STEPS
        (context.followed if within_bounds else context.skipped).add(function)
        return within_bounds and function not in context.stack

    def _followed(self, function: Function | ast.Lambda, call: Call, state: State) -> Value:
        outcome = self.calls[call.node] = self.follow(function, call, state)
        value = outcome.value
        for label, kinds in outcome.proves.get(None, {}).items():
            state.clear(label, kinds)
        for name, changed in outcome.changed.items():
            if name.isdigit() and int(name) < len(call.node.args):
                self._update(call.node.args[int(name)], changed, state)
        return value

    def _instance(self, definition: ast.ClassDef, call: Call, state: State) -> Value:
        instance = Value(name="self", definition=definition)
        constructor = self.context.method(definition, "__init__")
        if constructor is None:
            if any(dotted(base).endswith("Enum") for base in definition.bases):
                return CLEAN
            fields = [dotted(n.target) for n in definition.body if isinstance(n, ast.AnnAssign)]
            given = {**dict(zip(fields, call.positional, strict=False)), **call.named}
            return replace(container("self", given.items()), definition=definition)
        if not self._may_follow(constructor):
            return instance
        outcome = self.follow(constructor, replace(call, receiver=instance), state)
        stored = [(name[5:], v) for name, v in outcome.changed.items() if name.startswith("self.")]
        return replace(container("self", stored), definition=definition)

    def _mutate(self, call: Call, state: State) -> None:
        if not isinstance(call.node.func, ast.Attribute) or not call.arguments:
            return
        target, owner = call.node.func.value, call.receiver
        if call.method in _ADDS_ONE and (owner.name == "list" or call.method == "append"):
            self._update(
                target, extended(owner, container("list", [(0, call.arguments[-1])])), state
            )
        elif call.method == "extend":
            self._update(target, extended(owner, call.first), state)
        elif call.method in _ADDS_MANY and owner.name in ("dict", "list"):
            self._update(target, mix([owner, *call.arguments], owner.name), state)
        elif call.method == "write" and owner.name == "<buffer>":
            self._update(
                target, replace(strings.concatenate([owner, call.first]), name=owner.name), state
            )

    def _update(self, target: ast.expr, value: Value, state: State) -> None:
        """Changes an object in place, which a function can do to a global without saying so."""
        if isinstance(target, ast.Name) and target.id not in state.variables:
            self.context.store(None, target.id, value)
        self.assign(target, value, state)

    def assign(self, target: ast.expr, value: Value, state: State) -> None:
        match target:
            case ast.Name():
                self._bind(target.id, value, state)
                if target.id in self.global_names:
                    self.context.store(None, target.id, value)
            case ast.Tuple() | ast.List():
                self._unpack(target.elts, value, state)
            case ast.Starred():
                self.assign(target.value, mix([value], "list"), state)
            case ast.Attribute():
                owner = self.evaluate(target.value, state)
                if isinstance(owner.definition, ast.ClassDef):
                    self.context.store(owner.definition, target.attr, value)
                elif owner.name in sources.REQUEST_GLOBALS:
                    self.context.store(None, f"{owner.name}.{target.attr}", value)
                if name := dotted(target):
                    self._bind(name, value, state)
            case ast.Subscript():
                self._store_item(target, value, state)

    def _bind(self, name: str, value: Value, state: State) -> None:
        self.tests.pop(name, None)
        if name in state.variables:
            for stale in [key for key in state.variables if key.startswith(f"{name}.")]:
                del state.variables[stale]
        state.variables[name] = value

    def _unpack(self, targets: list[ast.expr], value: Value, state: State) -> None:
        exact = [key for key, _ in value.items or ()] == list(range(len(targets)))
        for index, target in enumerate(targets):
            part = (exact and value.item(index)) or state.part(value, f"[{index}]")
            self.assign(target, part, state)

    def _store_item(self, target: ast.Subscript, value: Value, state: State) -> None:
        owner, key = self.evaluate(target.value, state), self.evaluate(target.slice, state)
        if self._is_response(target.value, owner, state):
            self.context.check(sinks.header_kind(key), value, target.lineno)
            return
        if owner.name == sources.REQUEST:
            return
        known = key.exact_text if key.text is not None else key.constant
        if owner.items is not None and (
            not key.taints or (owner.name == "dict" and key.safe == Kind.ALL)
        ):
            others = [(k, v) for k, v in owner.items if k != known or known is None]
            if known is None:
                # It may take the place of any of them.
                others = [(k, join(v, value)) for k, v in others if k is not None]
                value = join_all([value, *(v for k, v in owner.items if k is None)])
            kept = dict(owner.items) | {known: value}
            items = (
                kept.items()
                if known is not None and len(kept) >= len(others) + 1
                else [*others, (known, value)]
            )
            self._update(target.value, container(owner.name, items), state)
        elif value.taints or key.taints:
            self._update(target.value, mix([owner, value, key], owner.name), state)

    def _is_response(self, node: ast.expr, owner: Value, state: State) -> bool:
        if isinstance(node, ast.Attribute) and node.attr == "headers":
            owner = self.evaluate(node.value, state)
        return owner.name == "<response>"
