"""Works out, once for each task, the calls on which every answer is timed."""

from __future__ import annotations

import gc
import marshal
import pickle
import random
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ..link import codec
from ..robust import seeds as robust_seeds
from ..robust.oracle import contract_function, load_reference
from . import sessions
from .measuring import Form, bind, summarise
from .scaling import Arguments, Scale, scalings

Call = tuple[bytes, bytes, float]
"""The pickled call, its result's digest, and the reference's CPU time."""
_MOST_CALLS, _ALL_CALLS_SECONDS = 100, 0.02
_CALL_SECONDS, _LAST_RUNG_SECONDS = 0.25, 0.03
_SEEDS_TRIED, _TRIAL_SIZES, _MOST_LADDERS = 5, (16, 256), 4
_LARGEST_CALL_BYTES = 4 << 20


class _TooSlow(BaseException):
    pass


def main(payload: bytes, private: str) -> bytes:
    task, checks, with_ladders = marshal.loads(payload)
    recorded = _record(task, checks, private)
    gc.set_threshold(100_000)
    signal.signal(signal.SIGPROF, _interrupt)
    reference = _Reference(task)
    calls: list[Call] = []
    ladders: list[tuple[str, list[tuple[int, Call]]]] = []
    for (name, keywords), seeds in recorded:
        form = (name, keywords, reference.is_lazy((name, keywords, False), seeds[0]))
        usable = _usable(reference, form, seeds, len(recorded))
        calls += [call for _, call in usable]
        kept = [seed for seed, _ in usable]
        for words, (scale, sizes) in scalings(kept).items() if kept and with_ladders else ():
            if len(ladders) < _MOST_LADDERS and (
                rungs := _ladder(reference, form, kept, scale, sizes)
            ):
                ladders.append((f"{name} on {words}", rungs))
    return marshal.dumps((calls, ladders))


def _record(task: dict[str, Any], checks: list[dict[str, Any]], private: str) -> list[Any]:
    """Each way of calling the reference with its inputs, the most used first."""
    recorder = f"__import__('sys').modules[{sessions.__name__!r}].recorder"
    hook = f"\n{recorder}.watch(globals(), {task['functions']!r})\n"
    watched = task | {"reference": task["reference"] + hook, "private": private}
    random.seed(0)
    for check in checks:
        robust_seeds.RUNNERS[check["kind"]](watched, check)
    forms: dict[Any, list[Arguments]] = {
        form: list(map(codec.read_data, texts)) for form, texts in robust_seeds.calls.items()
    }
    for name, session in sessions.recorder.replayable():
        forms.setdefault((name, (), 2), []).append(session)
    return sorted(((form[:2], seeds) for form, seeds in forms.items()), key=lambda f: -len(f[1]))


def _interrupt(*_: object) -> None:
    raise _TooSlow


class _Reference:
    def __init__(self, task: dict[str, Any]) -> None:
        self._task = task
        self._namespace = load_reference(task["reference"])

    def is_lazy(self, form: Form, arguments: Arguments) -> bool:
        function = bind(self._namespace, (form[0], (), False), {"observe": ""})
        values = pickle.loads(pickle.dumps(arguments))
        split = len(values) - len(form[1])
        keywords = dict(zip(form[1], values[split:]))
        return isinstance(_briefly(lambda: function(*values[:split], **keywords)), Iterator)

    def run(self, form: Form, arguments: Arguments) -> Call | None:
        """None where the reference raises, or takes too long."""

        def attempt() -> Call | None:
            call = pickle.dumps((form, arguments))
            if len(call) > _LARGEST_CALL_BYTES:
                return None
            function, values = bind(self._namespace, form, self._task), pickle.loads(call)[1]
            started = time.perf_counter(), time.thread_time()
            result = summarise(function(*values), values, self._task)
            # While a CPU timer is set, the process's clock moves only once a tick.
            seconds = min(time.perf_counter() - started[0], time.thread_time() - started[1])
            return call, result, seconds

        found: Call | None = _briefly(attempt)
        return found

    def allows(self, form: Form, arguments: Arguments) -> bool:
        if not self._task["contract"] or form[0] not in (self._task["functions"] or form)[:1]:
            return True

        def check() -> bool:
            function = self._namespace[form[0]]
            contract = contract_function(self._task["contract"], function, self._namespace)
            bind({form[0]: contract}, form, {"observe": ""})(*arguments)
            return True

        return bool(_briefly(check))


def _briefly(action: Callable[[], Any]) -> Any:
    try:
        signal.setitimer(signal.ITIMER_PROF, _CALL_SECONDS, _CALL_SECONDS)
        try:
            return action()
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    except (Exception, SystemExit, _TooSlow):
        return None


def _usable(
    reference: _Reference, form: Form, seeds: list[Arguments], of: int
) -> list[tuple[Arguments, Call]]:
    """As many as fit the budget, of the inputs on which the reference says the same twice."""
    kept, spent = [], 0.0
    for seed in seeds[:: len(seeds) * of // _MOST_CALLS + 1]:
        first, second = reference.run(form, seed), reference.run(form, seed)
        if first and second and first[1] == second[1]:
            kept.append((seed, second))
        spent += second[2] if second else 0
        if spent > _ALL_CALLS_SECONDS / of:
            break
    return kept


def _ladder(
    reference: _Reference, form: Form, seeds: list[Arguments], scale: Scale, sizes: Sequence[int]
) -> list[tuple[int, Call]]:
    def climb(seed: Arguments, wanted: Sequence[int]) -> list[tuple[int, Call]]:
        rungs = []
        for size in wanted:
            arguments = _briefly(lambda size=size: scale(seed, size))  # type: ignore[misc]
            is_new = pickle.dumps(arguments) != pickle.dumps(seed)
            allowed = arguments is not None and is_new and reference.allows(form, arguments)
            call = reference.run(form, arguments) if allowed else None
            if call:
                rungs.append((size, call))
            if (call[2] > _LAST_RUNG_SECONDS) if call else (rungs and is_new):
                break
        return rungs

    def work(seed: Arguments) -> tuple[int, float]:
        rungs = climb(seed, _TRIAL_SIZES)
        return (rungs[-1][0], rungs[-1][1][2]) if rungs else (0, 0.0)

    # Many inputs have an early way out, so the one that gives the reference most work is taken.
    ranked = sorted(seeds, key=lambda seed: -len(pickle.dumps(seed)))
    tried = [(work(seed), seed) for seed in ranked[:: len(ranked) // _SEEDS_TRIED + 1]]
    (reached, _), best = max(tried, key=lambda pair: pair[0])
    return climb(best, sizes) if reached else []
