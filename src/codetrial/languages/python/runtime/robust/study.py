"""Works out, once for each task, the valid and invalid inputs that every answer gets."""

from __future__ import annotations

import json
import marshal
import random
from collections.abc import Iterable
from typing import Any

from ..link import codec
from . import seeds as robust_seeds
from .draws import draw_inputs
from .edits import boundaries, everywhere, malformed, with_lengths
from .oracle import Oracle, consulting
from .shapes import SIZED, is_empty

_MOST_TARGETS, _MOST_SEEDS, _SEEDS_EDITED = 4, 40, 2
_DRAWS, _MOST_BOUNDARIES, _MOST_INVALID = 160, 80, 24


def main(payload: bytes, private: str) -> bytes:
    """With `substitutes`, it only says whether the checks pass with those results."""
    task, checks, seed, substitutes = marshal.loads(payload)
    random.seed(0)
    for name, arguments, result in substitutes or ():
        robust_seeds.substitutes[name, arguments] = codec.read_data(result) if result else object()
    passed = [
        robust_seeds.RUNNERS[check["kind"]](task | {"private": private}, check) for check in checks
    ]
    if substitutes is not None:
        return json.dumps(all(passed)).encode()
    forms = sorted(robust_seeds.calls.items(), key=lambda form: -len(form[1]))[:_MOST_TARGETS]
    targets = []
    for (name, keywords, _), seeds in forms:
        own = [check for check in checks if check["kind"] == "cases" and check["function"] == name]
        cases = own[0] if own else {}
        target = {
            "function": name,
            "keywords": list(keywords),
            "contract": task["contract"] if name in (task["functions"] or [name])[:1] else "",
            "observe": cases.get("observe", ""),
            "accept": cases.get("accept", ""),
            "tolerance": cases.get("tolerance", 0.0),
            "seeds": [],
        }
        if studied := _study(task, target, list(seeds), seed, private, len(forms)):
            targets.append(studied)
    return json.dumps(targets).encode()


def _study(
    task: dict[str, Any], target: dict[str, Any], given: list[str], seed: int, private: str, of: int
) -> dict[str, Any] | None:
    chance = random.Random(seed)
    # The first are the ones that the task's author chose.
    half = _MOST_SEEDS // 2
    given = given[:half] + _some(given[half:], half, chance)
    with consulting(task, target) as oracle:
        allowed = [text for text in given if oracle.allows(text) is not False]
        if not allowed:
            # A contract that refuses all the task's own inputs is about something else.
            return _study(task, target | {"contract": ""}, given, seed, private, of)
        seeds = [case for case in map(oracle.run, allowed) if case]
        if not seeds:
            return None
        oracle.learn(seeds)
        edges, broken = _edited(oracle, chance)
        drawn = draw_inputs(oracle.shape, max(_DRAWS // of, 60), seed, private)
        fresh = _distinct([*edges, *drawn], given)
        valid = [case for case in map(oracle.valid, fresh) if case]
        known = [*(seed.arguments for seed in seeds), *(case.arguments for case in valid)]
        invalid = _invalid(oracle, _distinct([*broken, *edges], known), chance)
    return target | {"seeds": seeds, "valid": valid, "invalid": invalid}


def _edited(oracle: Oracle, chance: random.Random) -> tuple[list[Any], list[Any]]:
    """Boundary and malformed forms of a few inputs: small ones, but none with an empty part."""
    shape = oracle.shape

    def emptiness(arguments: tuple[Any, ...]) -> tuple[int, int]:
        return sum(map(is_empty, arguments)), len(repr(arguments))

    ranked = sorted(shape.values, key=emptiness)
    bases = ranked[:: max(len(ranked) // 3, 1)][:_SEEDS_EDITED]
    edges = [with_lengths(e, shape) for base in bases for e in everywhere(base, shape, boundaries)]
    edges += [
        with_lengths(tuple(type(e)() if type(e) in SIZED else e for e in base), shape)
        for base in bases
    ]
    return _some(edges, _MOST_BOUNDARIES, chance), everywhere(bases[-1], shape, malformed, 1)


def _invalid(oracle: Oracle, options: list[Any], chance: random.Random) -> list[str]:
    # A huge input that takes long is no hang.
    modest = [each for each in options if len(repr(each)) < 400 and "0000000" not in repr(each)]
    invalid = [codec.write_data(each) for each in modest if oracle.is_invalid(each)]
    return _some(invalid, _MOST_INVALID, chance)


def _some(items: list[Any], most: int, chance: random.Random) -> list[Any]:
    return [items[n] for n in sorted(chance.sample(range(len(items)), min(most, len(items))))]


def _distinct(inputs: Iterable[Any], known: list[str]) -> list[Any]:
    seen = {repr(codec.read_data(text)) for text in known}
    return [each for text, each in {repr(e): e for e in inputs}.items() if text not in seen]
