"""Adds to a piece of code what it takes for granted: imports and helpers that are elsewhere."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from codetrial.languages.declarations import Declaration, declarations, members
from codetrial.languages.lexing import block_end, masked, words


def with_missing(code: str, sources: Sequence[str], needed: set[str], language: str) -> str:
    """Of `sources`, the earlier wins. `needed` are added whether the code uses them or not."""
    offered = [declarations(source, language) for source in sources]
    parts = declarations(code, language)
    if language == "java":
        parts = [_with_members(each, offered, needed) for each in parts]
    before, after = _missing(parts, offered, needed, language)
    # Rust's own attributes must come first, and its order is free.
    before, after = ("", before + after) if language == "rust" else (before, after)
    leading = max((n + 1 for n, each in enumerate(parts) if each.is_import), default=0)
    leading = next(
        (n for n, each in enumerate(parts[:leading]) if each.name and each.mask.lstrip()[0] != "#"),
        leading,
    )
    head = "".join(each.text for each in parts[:leading])
    rest = "".join(each.text for each in parts[leading:])
    imports = "".join(_imports(head + before + rest + after, offered, language))
    if language == "rust":
        return _joined(head + rest, imports, after)
    return _joined(head, imports, before, rest, after)


def _joined(*texts: str) -> str:
    present = [text for text in texts if text.strip()]
    return "\n".join(text.strip("\n") for text in present) + "\n"


def _missing(
    parts: list[Declaration], offered: list[list[Declaration]], needed: set[str], language: str
) -> tuple[str, str]:
    """What goes before the code, and what follows it since it followed what the code replaces."""
    own = {each.name for each in parts if not _is_prototype(each, language)} | {""}
    giver: dict[str, int] = {}
    for number, source in enumerate(offered):
        for each in source:
            if each.name not in own and not _is_prototype(each, language):
                giver.setdefault(each.name, number)
    givable = [e for n, source in enumerate(offered) for e in source if giver.get(e.name) == n]
    wanted = needed.union(*(words(each.text, language) for each in parts))
    chosen = _reached(wanted, givable, language)
    before: list[str] = []
    after: list[str] = []
    for number, source in reversed(list(enumerate(offered))):
        replaced = own.intersection(each.name for each in source) - {""}
        for each in source:
            if each.name in chosen and giver[each.name] == number:
                follows = replaced & words(each.text, language)
                (after if follows else before).append(each.text.strip("\n") + "\n\n")
                replaced |= {each.name} if follows else set()
    return "".join(before), "".join(after)


def _reached(wanted: set[str], parts: list[Declaration], language: str) -> set[str]:
    """The names of the parts that are wanted, and of those that they use in turn."""
    by_owner = defaultdict(list)
    for each in parts:
        by_owner[_owner(each.name)].append(each)
    chosen, waiting = set(), list(wanted)
    while waiting:
        for each in by_owner.pop(waiting.pop(), []):
            chosen.add(each.name)
            waiting += words(each.text, language)
    return chosen


def _owner(name: str) -> str:
    """A Go method, or a Rust impl, goes with its type."""
    owner = re.search(r"(\w+)(?:\[.*\])?\s*\)|^impl\b.*?(\w+)(?:<[^<>]*>)?$", name)
    return owner[1] or owner[2] if owner else name


def _is_prototype(part: Declaration, language: str) -> bool:
    return language in ("c", "cpp") and part.is_prototype


def _with_members(
    part: Declaration, offered: list[list[Declaration]], needed: set[str]
) -> Declaration:
    namesakes = [
        members(e) for source in offered for e in source if e.name == part.name and e.is_type
    ]
    if not part.is_type or not (
        added := "".join(_missing(members(part), namesakes, needed, "java"))
    ):
        return part
    end = block_end(part.mask, part.mask.find("{"))
    return declarations(f"{part.text[:end]}\n{added.rstrip()}\n{part.text[end:]}", "java")[0]


def _imports(code: str, offered: list[list[Declaration]], language: str) -> Iterator[str]:
    parts = declarations(code, language)
    present = " ".join(each.text for each in parts if each.is_import)
    bound = {each.name for each in parts}
    if language in ("javascript", "typescript"):
        bound |= words(present, language)
    for each in (each for each in parts if each.is_import):
        bound |= {name for _, name in _single_imports(each, language) if name}
    mask, present = masked(code, language), "".join(present.split())
    for each in (each for source in offered for each in source if each.is_import):
        for line, name in _single_imports(each, language):
            # Go refuses an import that is not used, and most languages one that is there twice.
            unused = language == "go" and f"{name}." not in mask
            if not (unused or name in bound or (packed := "".join(line.split())) in present):
                present += packed
                bound.add(name or line)
                yield f"{line}\n"


def _single_imports(part: Declaration, language: str) -> Iterator[tuple[str, str | None]]:
    """Each as a line of its own, with a name that it binds."""
    text = part.bare
    if text.startswith("package"):
        return
    if language == "go":
        for alias, path in re.findall(r'(?:\b(?!import\b)(\w+)[ \t]+)?"([^"]+)"', text):
            yield (
                " ".join(filter(None, ["import", alias, f'"{path}"'])),
                alias or path.split("/")[-1],
            )
    elif language == "rust" and text.startswith("use "):
        for path in _leaves(text[4:].rstrip(";")):
            yield f"use {path};", re.split(r"::|\s", path)[-1]
    elif language in ("javascript", "typescript"):
        names = re.findall(r"([\w$]+)\s*\}?\s*from\b", text)
        yield text, next(iter(names), None)
    else:
        yield text, None


def _leaves(tree: str) -> Iterator[str]:
    """`a::{self, b::{c, d}}` is `a`, `a::b::c` and `a::b::d`."""
    for _ in range(min(tree.count("{"), 50)):
        tree = re.sub(
            r"([\w:]*+)\{([^{}]*+)\}",
            lambda group: ",".join(group[1] + p.strip() for p in group[2].split(",") if p.strip()),
            tree,
        )
    return (path.strip().replace("::self", "") for path in tree.split(",") if path.strip())
