"""Puts a function, and the functions that it builds on, in order as a chain."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from codetrial.builders.base import Unfit
from codetrial.builders.chains.graph import Graph, Piece
from codetrial.builders.chains.modules import Key
from codetrial.languages.python.chain_sources import join_parts
from codetrial.suites.chains import Chain, Link


class Turn(NamedTuple):
    """A function that can be asked for."""

    link: Link
    imports: frozenset[str] = frozenset()
    needs: frozenset[Key] = frozenset()
    """Both are for its tests."""


class Assembled(NamedTuple):
    chain: Chain
    packages: frozenset[str]
    """The top-level modules that it imports."""
    asked: list[Key]
    given: list[Key]


def assemble(graph: Graph, targets: Sequence[Key], turns: Mapping[Key, Turn]) -> Assembled:
    """What is not in `turns` is given, with all that it needs. Raises Unfit."""
    asked, given = _parted(graph, targets, turns)
    _require_distinct(graph, [*asked, *given])
    links = [_link(graph, group, asked, turns) for group in _cycles(graph, asked)]
    imports = sorted({name for key in asked for name in turns[key].imports})
    packages = {name for k in (*asked, *given) for p in graph.pieces(k) for name in p.packages}
    chain = Chain(
        links=tuple(links),
        given=source_of(graph, given),
        setup="".join(f"import {name}\n" for name in imports),
    )
    tops = frozenset(packages | {name.partition(".")[0] for name in imports})
    return Assembled(chain, tops, asked, given)


def _parted(
    graph: Graph, targets: Sequence[Key], turns: Mapping[Key, Turn]
) -> tuple[list[Key], list[Key]]:
    """Given code never rests on an answer, unless it is in a cycle with the one target."""
    kept = set(targets if len(targets) == 1 else ())
    open_keys = set(turns)
    while True:
        asked = graph.reach(targets, open_keys.__contains__)
        roots = [need for key in asked for need in (*graph.needs(key), *sorted(turns[key].needs))]
        roots += targets
        given = graph.reach((key for key in roots if key not in asked), lambda k: k not in kept)
        if open_keys.isdisjoint(given):
            return asked, given
        open_keys -= set(given)


def _require_distinct(graph: Graph, keys: Iterable[Key]) -> None:
    meanings: dict[str, object] = {}
    for key in keys:
        # `import os` and `import os.path` bind the same thing.
        codes = {p.code.partition(".")[0] if p.code.startswith("import ") else p.code
                 for p in graph.pieces(key)}  # fmt: skip
        if key.name != "*" and meanings.setdefault(key.name, codes) != codes:
            raise Unfit(f"it needs two things of one name: {key.name}")


def _cycles(graph: Graph, asked: list[Key]) -> list[list[Key]]:
    """Functions that call each other share a group, led by the one that is reached first."""
    below = {key: set(graph.reach([key], asked.__contains__)) for key in asked}
    groups = [[k for k in reversed(asked) if k in below[key] and key in below[k]] for key in asked]
    return [group for key, group in zip(asked, groups, strict=True) if group[0] == key]


def _link(graph: Graph, group: list[Key], asked: list[Key], turns: Mapping[Key, Turn]) -> Link:
    links = [turns[key].link for key in group]
    needs = {need for key in group for need in graph.needs(key)} - set(group)
    told = [f"`{link.name}`: {link.statement}" for link in links]
    return replace(
        links[0],
        signature="\n".join(link.signature for link in links),
        statement="\n\n".join(told) if links[1:] else links[0].statement,
        together=tuple(link.name for link in links[1:]),
        depends_on=tuple(key.name for key in asked if key in needs),
        reference=join_parts(piece.code for key in group for piece in graph.pieces(key)),
    )


def source_of(graph: Graph, keys: Collection[Key]) -> str:
    """Imports first, and then each module's statements in their own order."""
    pieces = {piece: None for key in keys for piece in graph.pieces(key)}
    order = _loading_order(pieces)

    def place(piece: Piece) -> tuple[int, int]:
        return order.index(piece.place[0]), piece.place[1]

    imports = [piece.code for piece in pieces if not piece.place[0]]
    imports.sort(key=lambda code: (not code.endswith("*"), code.startswith("from "), code))
    code = [piece.code for piece in sorted(pieces, key=place) if piece.place[0]]
    return join_parts(["\n".join(imports), *code]) if pieces else ""


def _loading_order(pieces: Collection[Piece]) -> list[str]:
    """Each module after those that it takes names from, where no cycle forbids."""
    order: list[str] = []
    seen: set[str] = set()

    def load(module: str) -> None:
        if module not in seen:
            seen.add(module)
            for need in (need for p in pieces if p.place[0] == module for need in p.needs):
                load(need.module)
            order.append(module)

    for piece in pieces:
        load(piece.place[0])
    return order
