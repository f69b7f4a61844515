"""Runs the analysis over a file: its top level, then each function as an entry point."""

import ast
from collections import Counter
from collections.abc import Iterator

from codetrial.core.findings import Finding
from codetrial.graders.analysis.names import Function, Module, dotted, last
from codetrial.graders.analysis.taint import sinks, sources, strings
from codetrial.graders.analysis.taint.call import Call
from codetrial.graders.analysis.taint.context import Context, Outcome
from codetrial.graders.analysis.taint.statements import Exit, Statements
from codetrial.graders.analysis.taint.values import (
    Kind,
    Origin,
    State,
    Value,
    container,
    join_all,
    merge,
    mix,
    unknown,
)


def find_flows(module: Module) -> tuple[list[Finding], set[tuple[int, int]]]:
    """The findings, and the line and CWE of every sink that was judged, safe or not."""
    context = Context(module)
    _analyse_file(context)
    if context.fields:
        # Now that every store to an attribute or global is known, the reads can be judged.
        context = Context(module, fields=context.fields)
        _analyse_file(context)
    return list(context.findings.values()), context.judged


def _analyse_file(context: Context) -> None:
    module = context.module
    state = State()
    top = _Frame(context)
    for statement in module.tree.body:
        context.module_variables = state.variables
        context.steps = 0
        state = top.block([statement], state) or state
    context.module_variables = state.variables
    context.outcomes.clear()
    called = Counter(last(dotted(call.func)) for call in module.all(ast.Call))
    functions = sorted(module.functions, key=lambda node: node.lineno)
    for function in functions:
        _analyse_entry(function, context, bool(called[function.name]))
    for function in functions:
        if called[function.name] and (
            function in context.skipped or function not in context.followed
        ):
            _analyse_entry(function, context, is_called=False)


def _analyse_entry(function: Function, context: Context, is_called: bool) -> None:
    module = context.module
    context.steps = 0
    role = sources.role_of(function, module)
    scope = module.scope(function)
    private = function.name.startswith("_") and not function.name.endswith("__")
    # Such a function gets only what this file passes to it, and those calls are followed.
    internal = is_called and not role.is_view and (private or scope is not module.tree)
    state = State(dict(context.closures.get(scope, {})))
    for index, (item, default) in enumerate(_parameters(function)):
        if index == 0 and item.arg in ("self", "cls"):
            owner = module.parents[function]
            name = sources.HANDLER if role.in_handler else "self"
            value = Value(name=name, definition=owner)
        else:
            value = sources.parameter(item, default, function, role, module)
            if internal and value.name != sources.REQUEST:
                value = unknown(item.arg).made_safe(Kind.ALL)
            elif is_called and not role.is_view and _forwards_statement(function, item.arg):
                value = value.made_safe(Kind.SQL)
        state.variables[item.arg] = value
    frame = _Frame(context)
    frame.run(function, state)
    context.closures[function] = (merge(end.state for end in frame.exits) or state).variables
    for end in frame.exits:
        _check_result(end, role, is_called, context)


def _forwards_statement(function: Function, name: str) -> bool:
    """A database wrapper takes a whole statement by design; its callers are judged instead."""
    uses = [node for node in ast.walk(function) if isinstance(node, ast.Name) and node.id == name]
    calls = (node for node in ast.walk(function) if isinstance(node, ast.Call))
    return len(uses) == 1 and any(
        call.args[:1] == uses and getattr(call.func, "attr", "").startswith("execute")
        for call in calls
    )


def _check_result(end: Exit, role: sources.Role, is_called: bool, context: Context) -> None:
    if role.returns_html:
        context.check(Kind.HTML, sinks.page_body(end.value), end.line)
    elif not is_called and not role.is_view:
        # No caller is in sight, but the text shows where it is going.
        if strings.looks_like_sql(end.value):
            context.check(Kind.SQL, end.value, end.line)
        elif strings.looks_like_html(end.value):
            from_request = any(t.origin >= Origin.INPUT for t in end.value.taints)
            context.check(Kind.HTML, end.value, end.line, "high" if from_request else "low")


def _parameters(function: Function | ast.Lambda) -> Iterator[tuple[ast.arg, ast.expr | None]]:
    spec = function.args
    positional = [*spec.posonlyargs, *spec.args]
    padding = [None] * (len(positional) - len(spec.defaults))
    yield from zip(positional, [*padding, *spec.defaults], strict=True)
    yield from zip(spec.kwonlyargs, spec.kw_defaults, strict=True)
    yield from ((item, None) for item in (spec.vararg, spec.kwarg) if item)


class _Frame(Statements):
    """One call of one function."""

    def run(self, function: Function | ast.Lambda, state: State) -> None:
        self.context.stack.append(function)
        if isinstance(function, ast.Lambda):
            self.leave(function.body, function.lineno, state)
        elif (end := self.block(function.body, state)) is not None:
            self.leave(None, function.lineno, end)
        self.context.stack.pop()

    def follow(self, function: Function | ast.Lambda, call: Call, state: State) -> Outcome:
        given, places = self._bind_arguments(function, call)
        if self.context.module.scope(function) is not self.context.module.tree:
            given = {**state.variables, **given}
        elif call.written_receiver == "self":
            given |= {name: v for name, v in state.variables.items() if name.startswith("self.")}
        key = (function, tuple(given.items()))
        if key not in self.context.outcomes:
            frame = _Frame(self.context)
            frame.run(function, State(dict(given)))
            self.context.outcomes[key] = frame._outcome(given, places)
        return self.context.outcomes[key]

    def _bind_arguments(
        self, function: Function | ast.Lambda, call: Call
    ) -> tuple[dict[str, Value], dict[str, int]]:
        """The parameters' values, and the place in the call of each positional one."""
        spec = function.args
        names = [item.arg for item in (*spec.posonlyargs, *spec.args)]
        given = dict(call.named)
        if names[:1] in (["self"], ["cls"]) and call.receiver.definition is not None:
            given[names.pop(0)] = call.receiver
        given.update(zip(names, call.positional, strict=False))
        spread = [call.named["**"]] if "**" in call.named else []
        pairs = zip(call.node.args, call.positional, strict=True)
        spread += [value for node, value in pairs if isinstance(node, ast.Starred)]
        if spec.vararg:
            given[spec.vararg.arg] = container("tuple", enumerate(call.positional[len(names) :]))
        if spec.kwarg:
            extra = {name: value for name, value in call.named.items() if name not in names}
            given[spec.kwarg.arg] = (
                mix(extra.values(), "dict") if spread else container("dict", extra.items())
            )
        bound = {
            item.arg: given.get(item.arg)
            or (mix(spread) if spread else self.evaluate(default, State()))
            for item, default in _parameters(function)
        }
        return bound, {name: index for index, name in enumerate(names)}

    def _outcome(self, given: dict[str, Value], places: dict[str, int]) -> Outcome:
        final = merge(end.state for end in self.exits)
        if final is None:
            return Outcome(returns=False)
        value = self.generated() if self.yielded else join_all(end.value for end in self.exits)
        outcome = Outcome(value, proves={None: final.cleared})
        for holds in (True, False):
            if (state := merge(end.states.get(holds) for end in self.exits)) is not None:
                outcome.proves[holds] = state.cleared
        for name, after in final.variables.items():
            if name.startswith("self."):
                outcome.changed[name] = after
            elif name in places and given[name].name in ("list", "dict"):
                grown = {t.label for t in after.taints} - {t.label for t in given[name].taints}
                if grown and after.name == given[name].name:
                    outcome.changed[str(places[name])] = after
        return outcome
