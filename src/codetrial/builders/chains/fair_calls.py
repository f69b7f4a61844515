"""Chooses a function's tests: only calls whose outcome can be known from its prompt."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from codetrial.builders.base import Unfit
from codetrial.builders.chains.recordings import Case, in_turns
from codetrial.builders.chains.statements import body_of, signature_of
from codetrial.core.checks.calls import Call
from codetrial.suites.chains import Chain, expression
from codetrial.suites.source_facts import strings_in

_MOST_HIDDEN, _MOST_SHOWN = 12, 3
_LONGEST_EXAMPLE = 300
_FILLER = re.compile(r"default|fill|pad")
"""Such a parameter's value is only handed back, so any is as plain as another."""
_FLOAT = re.compile(r"-?\b(\d+(\.\d+)?e-\d+|0\.0)\b")
_TOLERANCE = Chain(links=()).tolerance
_ONLY_EXAMPLES = "the examples in its prompt would be its only tests"


def as_call(case: Case, statement: str = "") -> Call:
    """An exception goes by the nearest of its classes that the statement names."""
    outcome = case.outcome
    named = [name for name in outcome.raises if _names(statement, name.rpartition(".")[2])]
    return Call(
        arguments=case.seen.arguments,
        returns=outcome.returns,
        raises=next(iter([*named, *outcome.raises]), ""),
        take=outcome.take,
        after=outcome.after,
    )


def choose(
    function: ast.FunctionDef, statement: str, told: Sequence[Case], others: Sequence[Case]
) -> tuple[list[Case], list[Case]]:
    """The examples to add to the prompt, and the other tests. Raises Unfit.

    `told` are the calls that the docstring's own examples make.
    """
    spelt = _squeezed(statement)
    is_spelt = {c: _squeezed(f"{function.name}({c.seen.arguments})") in spelt for c in others}
    told = [*told, *(case for case in others if is_spelt[case])]
    told = [case for case in told if _is_announced(case, statement)]
    others = [case for case in others if not is_spelt[case]]
    # Only an example says of which type a result is: a doctest may well wrap it in `list`.
    example = _example(told) or _example(_spare(others)) or _example(others)
    known = [*told, *example]
    prompt = "\n".join([signature_of(function), statement, *(str(as_call(c)) for c in example)])
    fresh = [case for case in others if case not in example]
    if not fresh:
        raise Unfit(_ONLY_EXAMPLES)
    hidden = [case for case in fresh if _is_fair(case, function, prompt, known)]
    if not hidden:
        raise Unfit("its tests need what its statement does not say")
    # A statement that names an exception may not give every cause of it, so each gets an example.
    causes = {case.outcome.place: case for case in reversed(hidden) if case.outcome.raises}
    for case in told:
        causes.pop(case.outcome.place, None)
    example += causes.values()
    if not (hidden := [case for case in hidden if case not in example]):
        raise Unfit(_ONLY_EXAMPLES)
    by_outcome = defaultdict(list)
    for case in hidden:
        by_outcome[_echoes(case) or _outcome(case)].append(case)
    tests = [case for case in told if case not in example][:_MOST_SHOWN]
    tests += in_turns(by_outcome.values())[:_MOST_HIDDEN]
    if len(set(map(_outcome, [*example, *tests]))) < 2:
        raise Unfit("all its recorded calls end alike, so a constant would pass")
    if frozenset.intersection(*map(_echoes, [*example, *tests])):
        raise Unfit("all its recorded calls return an argument as it was")
    return example, tests


def _outcome(case: Case) -> object:
    """Those that a grader cannot tell apart are one."""
    outcome = case.outcome
    returns, after = (
        _FLOAT.sub(lambda found: found[0] if float(found[1]) > _TOLERANCE else "0.0", text)
        for text in (outcome.returns, outcome.after)
    )
    return returns, outcome.raises, after


def _echoes(case: Case) -> frozenset[int]:
    """The places of the arguments that would pass as the result."""
    call, result = expression(f"f({case.seen.arguments})"), expression(case.outcome.returns)
    assert isinstance(call, ast.Call)
    text = ast.unparse(result) if result and not case.outcome.after else ""
    given = map(ast.unparse, [*call.args, *(each.value for each in call.keywords)])
    return frozenset(n for n, each in enumerate(given) if text in (each, f"iter({each})"))


def _spare(cases: Sequence[Case]) -> list[Case]:
    """Those that can be shown and still leave two different outcomes hidden."""
    counts = Counter(map(_outcome, cases))
    return [case for case in cases if len(counts) > 2 or counts[_outcome(case)] > 1]


def _example(cases: Sequence[Case]) -> list[Case]:
    """The first that is short and has something to show."""

    def rank(case: Case) -> tuple[bool, bool, bool]:
        call = as_call(case)
        is_empty = bool(re.fullmatch(r"(iter|set|None|\W)*", call.returns + call.after))
        is_long = len(call.arguments + call.returns) > _LONGEST_EXAMPLE
        return is_long, is_empty, bool(_echoes(case))

    return sorted((case for case in cases if case.outcome.returns), key=rank)[:1]


def _is_fair(case: Case, function: ast.FunctionDef, prompt: str, known: Sequence[Case]) -> bool:
    prose = prompt.removeprefix(signature_of(function))
    shown = {word for each in known for word in _surprises(function, each)}
    if any(not _names(prose, word) for word in set(_surprises(function, case)) - shown):
        return False
    given, made = strings_in(f"f({case.seen.arguments})"), strings_in(case.outcome.returns)
    for word in strings_in(body_of(function)):
        if re.search(r"[^\W\d_]{3}", word) and word.strip().lower() not in prompt.lower():
            is_echoed = any(word in text for text in given)
            if word in given or (not is_echoed and any(word in text for text in made)):
                return False  # Only the reference says that this word has a meaning.
    return _is_announced(case, prose)


def _is_announced(case: Case, statement: str) -> bool:
    raised = as_call(case, statement).raises.rpartition(".")[2]
    return not case.outcome.raises or _names(statement, raised)


def _surprises(function: ast.FunctionDef, case: Case) -> Iterator[str]:
    """The words that a statement needs for this call: the options that it sets, and odd values."""
    call, takes = expression(f"f({case.seen.arguments})"), function.args
    assert isinstance(call, ast.Call)
    positional = [each.arg for each in (*takes.posonlyargs, *takes.args)]
    values = dict(zip(positional, call.args, strict=False))
    values |= {each.arg or "": each.value for each in call.keywords}
    defaults: dict[str, ast.expr | None] = {
        each.arg: value for each, value in zip(takes.kwonlyargs, takes.kw_defaults, strict=True)
    }
    defaults |= zip(reversed(positional), reversed(takes.defaults), strict=False)
    for name, value in values.items():
        text, default = ast.unparse(value), defaults.get(name)
        if default and text == ast.unparse(default):
            continue
        if default:
            yield name
        if text == "None" and not _FILLER.search(name):
            yield "None"
        if re.fullmatch(r"-\d+", text) and not _FILLER.search(name):
            yield "negative"


def _names(text: str, name: str) -> bool:
    return bool(name) and bool(re.search(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", text))


def _squeezed(text: str) -> str:
    return re.sub(r"\s", "", text).replace('"', "'")
