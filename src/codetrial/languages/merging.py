"""Adds to a piece of code what it takes for granted: imports and helpers that are elsewhere."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from codetrial.languages.declarations import Declaration, bound_by, declarations, members
from codetrial.languages.lexing import block_end, masked, words

_STANDARD_IMPORT = re.compile(
    r"#\s*include\s*<(?:bits/|sys/)?[^/]*>|using\s+(?:namespace\s+)?std\b"
    r"|import\s+(?:static\s+)?javax?\.|use\s+(?:std|core|rand)\b"
)
_NEIGHBOUR = re.compile(r"""use\s+(?:super|crate)\b|import\b[^'"]*['"]\.""")


def with_missing(
    code: str, others: Sequence[str], given: Sequence[str], needed: set[str], language: str
) -> str:
    """From the reply's other blocks and what the task gave, of which the earlier wins.

    `needed` are added whether the code uses them or not.
    """
    offered = [declarations(source, language) for source in (*others, *given)]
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
    whole = head + before + rest + after
    trusted = [
        number >= len(others) or _lends(source, before + after)
        for number, source in enumerate(offered)
    ]
    imports = "".join(_imports(whole, offered, trusted, language))
    if language == "rust":
        return _joined(head + rest, imports, after)
    return _joined(head, imports, before, rest, after)


def overlaid(code: str, newer: list[Declaration], language: str) -> str:
    """With each of `newer` in the place of its namesake. In Java, also inside the classes."""
    parts = declarations(code, language)
    by_name = {each.name: each for each in newer if each.name}
    by_parameters = {_signature(each): each for each in newer if each.name}
    overloads = Counter(each.name for each in parts if not each.is_prototype)

    def text_of(old: Declaration) -> str:
        new = by_parameters.get(_signature(old))
        new = new or (by_name.get(old.name) if overloads[old.name] == 1 else None)
        if new is None or old.is_prototype:
            return old.text
        if language == "java" and old.is_type and new.is_type:
            body = "".join(member.text for member in members(old))
            return old.text.replace(body, overlaid(body, members(new), language), 1)
        return f"\n{new.text.strip()}\n"

    return "".join(map(text_of, parts))


def _signature(part: Declaration) -> tuple[str, ...]:
    return part.name, *part.mask.partition("(")[2].partition(")")[0].split()


def _lends(source: list[Declaration], added: str) -> bool:
    """Whether its imports are meant for the answer, as those of a test or a draft are not."""
    rest = [each for each in source if each.mask.strip() and not each.is_import]
    return not rest or any(each.name and each.bare in added for each in rest)


def _joined(*texts: str) -> str:
    present = [text for text in texts if text.strip()]
    return "\n".join(text.strip("\n") for text in present) + "\n"


def _missing(
    parts: list[Declaration], offered: list[list[Declaration]], needed: set[str], language: str
) -> tuple[str, str]:
    """What goes before the code, and what follows it since it followed what the code replaces."""
    own = {name for each in parts for name in _defined_by(each, language)}
    giver: dict[str, int] = {}
    givable = []
    for number, source in enumerate(offered):
        for each in source:
            names = _defined_by(each, language)
            if names and not names & own and all(giver.get(n, number) == number for n in names):
                giver |= dict.fromkeys(names, number)
                givable.append((number, each))
    wanted = needed.union(*(words(each.text, language) for each in parts))
    chosen = _reached(wanted, [each for _, each in givable], language)
    taken = {(number, each) for number, each in givable if each in chosen}
    before: list[str] = []
    after: list[str] = []
    for number, source in reversed(list(enumerate(offered))):
        replaced = own.intersection(each.name for each in source)
        for each in source:
            if (number, each) in taken:
                follows = replaced & words(each.text, language)
                (after if follows else before).append(each.text.strip("\n") + "\n\n")
                replaced |= {each.name} if follows else set()
    return "".join(before), "".join(after)


def _reached(wanted: set[str], parts: list[Declaration], language: str) -> set[Declaration]:
    """The parts that are wanted, and of those that they use in turn."""
    by_owner = defaultdict(list)
    for each in parts:
        for name in bound_by(each, language):
            by_owner[_owner(name)].append(each)
    chosen, waiting = set(), list(wanted)
    while waiting:
        for each in by_owner.pop(waiting.pop(), []):
            if each not in chosen:
                chosen.add(each)
                waiting += words(each.text, language)
    return chosen


def _owner(name: str) -> str:
    """A Go method, or a Rust impl, goes with its type."""
    owner = re.search(r"(\w+)(?:\[.*\])?\s*\)|^impl\b.*?(\w+)(?:<[^<>]*>)?$", name)
    return owner[1] or owner[2] if owner else name


def _defined_by(part: Declaration, language: str) -> set[str]:
    is_prototype = language in ("c", "cpp") and part.is_prototype
    return set() if is_prototype and "typedef" not in part.mask else bound_by(part, language)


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


def _imports(
    code: str, offered: list[list[Declaration]], trusted: list[bool], language: str
) -> Iterator[str]:
    """From a source that is not trusted, only those that are used or that cannot be missing."""
    parts = declarations(code, language)
    present = " ".join(each.text for each in parts if each.is_import)
    bound = {each.name for each in parts}
    if language in ("javascript", "typescript"):
        bound |= words(present, language)
    for each in (each for each in parts if each.is_import):
        bound |= {name for _, name in _single_imports(each, language) if name}
    mask, present = masked(code, language), "".join(present.split())
    used = words(code, language)
    for source, is_trusted in zip(offered, trusted, strict=True):
        lines = (
            one for each in source if each.is_import for one in _single_imports(each, language)
        )
        for line, name in lines:
            # Go refuses an import that is not used, and most languages one that is there twice.
            if language == "go":
                fits = f"{name}." in mask
            else:
                named = set(re.findall(r"([\w$]+)\s*(?:[,;}]|from\b)", line)) & used
                fits = bool(is_trusted or named or _STANDARD_IMPORT.match(line))
            packed = "".join(line.split())
            if fits and not (name in bound or packed in present or _NEIGHBOUR.match(line)):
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
