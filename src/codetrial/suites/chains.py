"""A chain of functions as its source gives it, and the task that it becomes."""

import ast
from collections.abc import Sequence

from msgspec.structs import replace

from codetrial.core.checks import Calls, Check, Stdio
from codetrial.core.checks.calls import Call
from codetrial.core.records import Record
from codetrial.core.tasks import Brief, Step, Task
from codetrial.languages.python.chain_sources import join_parts
from codetrial.languages.python.parsing import parse

_ANSWER = "solution.py"
_LONGEST_EXAMPLE = 2000
_PROGRAM = (
    "It takes no arguments. It reads the whole problem's input from standard input, and prints "
    "the answer. Do not call it yourself."
)
_FUNCTIONS = "Add no usage examples, and keep any code that you are given as it is."


class Link(Record):
    """One function."""

    name: str
    statement: str
    signature: str = ""
    depends_on: tuple[str, ...] = ()
    together: tuple[str, ...] = ()
    """Functions that it calls and that call it, and so are written in the same turn."""
    reference: str = ""
    """Only what this step adds to the file."""
    examples: tuple[Call, ...] = ()
    """Shown in the prompt, and graded too."""
    calls: tuple[Call, ...] = ()
    program: Stdio | None = None
    """In place of calls, for a last function that reads standard input."""
    stated_level: int = 0


class Chain(Record):
    links: tuple[Link, ...]
    background: str = ""
    given: str = ""
    """Imports, constants and the like. The answer's file starts as this."""
    setup: str = ""
    """Names for the calls' expressions, besides those in `given`. No model sees it."""
    tolerance: float = 1e-12


def fault_of(chain: Chain) -> str:
    """Why it cannot be a task; empty if it can."""
    if not chain.links:
        return "it has no functions"
    known: set[str] = set()
    for link in chain.links:
        if fault := _link_fault(link, known, is_last=link is chain.links[-1]):
            return f"{link.name} {fault}"
        known |= {link.name, *link.together}
    return ""


def _link_fault(link: Link, known: set[str], *, is_last: bool) -> str:
    names = (link.name, *link.together)
    if not all(name.isidentifier() for name in names):
        return "is not a function's name"
    if known.intersection(names):
        return "is defined twice"
    if unknown := [name for name in link.depends_on if name not in known]:
        return f"depends on {unknown[0]}, which no earlier step defines"
    if link.program:
        alone = is_last and not link.calls and not link.examples
        return "" if alone else "reads standard input, so it must come last and have no calls"
    if not {call.arguments for call in link.calls} - {call.arguments for call in link.examples}:
        return "has no test that the prompt does not show" if link.examples else "has no tests"
    return next(filter(None, map(call_fault, (*link.examples, *link.calls))), "")


def call_fault(call: Call) -> str:
    shown = f"({call.arguments[:60]})"
    if bool(call.returns) == bool(call.raises):
        return f"has a call {shown} that needs one of `returns` and `raises`"
    made = expression(f"f({call.arguments}\n)")
    if not isinstance(made, ast.Call) or not isinstance(made.func, ast.Name):
        return f"has a call {shown} whose arguments are not Python"
    if any(text and expression(text) is None for text in (call.returns, call.after)):
        return f"has a call {shown} whose result is not a Python expression"
    if call.raises and not all(part.isidentifier() for part in call.raises.split(".")):
        return f"has a call {shown} whose `raises` is not a class's name"
    return f"has a call {shown} whose `take` is negative" if call.take < 0 else ""


def expression(text: str) -> ast.expr | None:
    match parse(f"({text}\n)") if text.strip() else None:
        case [ast.Expr(value=value)]:
            return value
    return None


def with_chain(task: Task, chain: Chain) -> Task:
    """`task` has the id and settings. The chain must have no fault."""
    last = chain.links[-1]
    common = Calls(
        function="",
        given=chain.given,
        setup=chain.setup,
        tolerance=chain.tolerance,
        main=last.name if last.program else "",
    )
    known = all(link.reference for link in chain.links)
    steps = []
    for count, link in enumerate(chain.links, 1):
        source = join_parts([chain.given, *(each.reference for each in chain.links[:count])])
        check = replace(common, function=link.name, program=link.program)
        shown: tuple[Check, ...] = (replace(check, calls=link.examples),) if link.examples else ()
        brief = Brief(
            prompt=_request(link),
            files={_ANSWER: chain.given} if count == 1 and chain.given.strip() else {},
            entry_points=(link.name, *link.together),
            examples=shown,
        )
        step = Step(
            brief=brief,
            checks=(replace(check, calls=(*link.examples, *link.calls)),),
            reference={_ANSWER: source} if known else {},
            depends_on=tuple(dict.fromkeys(link.depends_on)),
            stated_level=link.stated_level,
        )
        steps.append(step)
    background = "\n\n".join(filter(None, [chain.background.strip(), _FUNCTIONS]))
    return replace(task, steps=tuple(steps), background=background)


def _request(link: Link) -> str:
    """The same words serve both protocols, so that neither is told more."""
    names = (link.name, *link.together)
    parts = [f"Write the function{'s' * (len(names) > 1)} {_listed(names)}."]
    parts += [f"```python\n{link.signature.strip()}\n```"] * bool(link.signature)
    parts.append(link.statement.strip())
    if link.depends_on:
        parts.append(f"It must call {_listed(link.depends_on)}.")
    parts += [_PROGRAM] * bool(link.program)
    parts += [f"For example, {_example(link.name, call)}." for call in link.examples]
    return "\n\n".join(filter(None, parts))


def _listed(names: Sequence[str]) -> str:
    quoted = [f"`{name}`" for name in dict.fromkeys(names)]
    return " and ".join(filter(None, [", ".join(quoted[:-1]), quoted[-1]]))


def _example(name: str, call: Call) -> str:
    verb = "begins as" if call.take else "returns"
    outcome = f"raises `{call.raises}`" if call.raises else f"{verb} `{call.returns}`"
    leaves = f", and leaves its arguments as `{call.after}`" * bool(call.after)
    return f"`{name}({call.arguments})` {outcome}{leaves}"


def can_be_shown(call: Call) -> bool:
    return len(call.arguments) + len(call.returns) + len(call.after) <= _LONGEST_EXAMPLE
