"""Runs calls of an answer, round after round. The sandbox measures it; nothing here does."""

from __future__ import annotations

import contextlib
import functools
import gc
import json
import marshal
import pickle
import sys
import time
import types
from collections.abc import Callable, Iterator
from typing import Any

from ..batches import function_from
from ..loading import Answer
from .results import digest

Form = tuple[str, tuple[str, ...], bool]
"""A name, the keywords of its last arguments, and whether its result is an iterator."""
_PROBE_SECONDS = 0.2
_MOST_OBJECTS = 200_000


def main(payload: bytes, private: str) -> bytes:
    """An `empty` run does all but the answer's own work, and so measures the overhead."""
    job = marshal.loads(payload)
    for name in job["imports"]:
        with contextlib.suppress(Exception):
            __import__(name)
    if job["mode"] == "probe":
        return json.dumps(_probe(job)).encode()
    empty = job["mode"] == "empty"
    namespaces = _namespaces(job, empty)
    given: list[Any] = []
    for number in range(job["rounds"]):
        if job["copy"] or not number:
            # These come from the task, and never from an answer.
            given = [pickle.loads(call) for call in job["calls"]]
        if job["reload"] or not number:
            namespace = next(namespaces)
            forms = {call[0] for call in given}
            bound = {
                form: _nothing if empty else bind(namespace, form, job, drain=job["drain"])
                for form in forms
            }
            functions = [bound[form] for form, _ in given]
        # The last round's results go first, or two rounds' would count as the peak.
        results: list[Any] = []
        results += [function(*call[1]) for function, call in zip(functions, given)]
    pairs = zip(results, given)
    return b"" if empty else b"".join(summarise(result, call[1], job) for result, call in pairs)


def _namespaces(job: dict[str, Any], empty: bool) -> Iterator[dict[str, Any]]:
    """The answer as loaded, and then fresh copies of it that remember nothing."""
    files, main_file = job["files"], job["main_file"]
    module = Answer(files | {main_file: ""}, main_file).load()
    code = compile(files[main_file], str(module.__file__), "exec", dont_inherit=True)
    blank, namespace = dict(vars(module)), vars(module)
    while True:
        if not empty:
            exec(code, namespace)
        yield namespace
        namespace.clear()
        namespace.update(blank)


def _nothing(*arguments: Any) -> None:
    return None


def summarise(result: Any, arguments: Any, options: dict[str, Any]) -> bytes:
    """A function that returns nothing does its work on its arguments."""
    return digest(arguments if result is None else result, options["unordered"])


def bind(
    namespace: dict[str, Any], form: Form, options: dict[str, Any], *, drain: bool = False
) -> Callable[..., Any]:
    """Wraps the function only where it must: a wrapper's time would blur a small one's."""
    name, keywords, lazy = form
    function: Callable[..., Any] = namespace[name]
    if isinstance(function, type):
        return functools.partial(_replay, function)
    if not (keywords or lazy or drain or options["observe"]):
        return function
    observe = _observer(options["observe"])

    def call(*values: Any) -> Any:
        split = len(values) - len(keywords)
        return _whole(observe(function(*values[:split], **dict(zip(keywords, values[split:])))))

    return call


@functools.cache
def _observer(source: str) -> Any:
    return function_from(source, "observe") or (lambda result: result)


def _whole(result: Any) -> Any:
    return list(result) if hasattr(result, "__next__") and isinstance(result, Iterator) else result


def _replay(cls: type, first: Any, steps: list[Any]) -> list[Any]:
    """What the tests did with one object."""
    instance, results = cls(*first[0], **first[1]), []
    for method, arguments, keywords in steps:
        try:
            results.append(_whole(getattr(instance, method)(*arguments, **keywords)))
        except Exception:
            results.append("raised")
    return results


def _probe(job: dict[str, Any]) -> dict[str, Any]:
    """One untimed round, to learn what a timed one must allow for."""
    known = set(sys.modules)
    module = Answer(job["files"], job["main_file"]).load()
    before, digests, changes, lazy = _state(module), [], False, False
    started = time.process_time()
    for call in job["calls"]:
        form, arguments = pickle.loads(call)
        try:
            # As bytes, since `==` on arrays gives no one answer.
            given = pickle.dumps(arguments)
            returned = bind(vars(module), form, job)(*arguments)
            result = _whole(returned)
            lazy |= result is not returned
            changes |= pickle.dumps(arguments) != given
            digests.append(summarise(result, arguments, job).hex())
        except Exception:
            digests.append("")
        if time.process_time() - started > _PROBE_SECONDS:
            break
    return {
        "digests": digests,
        "changes_arguments": changes,
        "returns_iterators": lazy,
        "keeps_state": _state(module) != before,
        "imports": [name for name in sys.modules if name not in known and name != module.__name__],
    }


def _state(module: types.ModuleType) -> int:
    """A number that changes when anything that the module holds does, such as a cache."""
    waiting = [value for name, value in vars(module).items() if not name.startswith("__")]
    seen, total = {id(vars(module)), id(vars(sys.modules["builtins"]))}, 0
    while waiting and len(seen) < _MOST_OBJECTS:
        value = waiting.pop()
        total += id(value)
        code = isinstance(value, (type, types.FunctionType, types.ModuleType))
        foreign = code and getattr(value, "__module__", None) != module.__name__
        if id(value) not in seen and not foreign:
            seen.add(id(value))
            waiting += gc.get_referents(value)
    return total
