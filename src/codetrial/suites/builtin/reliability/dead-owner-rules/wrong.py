# Takes ".." for a name.
from collections import deque
from functools import cache
from string import ascii_lowercase


def _tokens(pattern):
    """Spell a pattern for paths in which every name ends with a slash. D is any run of names."""
    parts = pattern.strip("/").split("/")
    if parts[-1] == "**":
        parts[-1] = "*"
    if "/" not in pattern[:-1]:
        parts.insert(0, "**")
    if pattern.endswith("/"):
        parts.append("*")
    return "".join("D" if part == "**" else part + "/" for part in parts) + "D$"


def _closure(tokens, places):
    found = set(places)
    for place, token in enumerate(tokens):
        if place in found and token in "*D":
            found.add(place + 1)
    return frozenset(found)


@cache
def _step(tokens, places, char):
    # The place ~n is part of the way through a name that the D at n matches.
    after = set()
    for place in places:
        if place < 0:
            after.add(~place if char == "/" else place)
        elif tokens[place] == char:
            after.add(place + 1)
        elif char != "/" and tokens[place] in "?*D":
            after.add({"?": place + 1, "*": place, "D": ~place}[tokens[place]])
    return _closure(tokens, after)


def witnesses(patterns: list[str]) -> list[str | None]:
    rules = [_tokens(pattern) for pattern in patterns]
    return [_search(rules[index:]) for index in range(len(rules))]


def _search(rules):
    used = set("".join(rules))
    spare = [letter for letter in ascii_lowercase if letter not in used][:1]
    alphabet = sorted({".", "/", *spare, *used.intersection(ascii_lowercase)})

    def advance(states, char):
        return tuple(_step(rule, state, char) for rule, state in zip(rules, states, strict=True))

    # `name` is the current name while that is "", "." or "..", and None once it is valid.
    start = "", tuple(_closure(rule, {0}) for rule in rules)
    seen, queue = {start}, deque([("", *start)])
    while queue:
        path, name, states = queue.popleft()
        if name is None:
            ends = zip(rules, advance(states, "/"), strict=True)
            own, *later = [len(rule) - 1 in state for rule, state in ends]
            if own and not any(later):
                return path
        for char in alphabet:
            if char == "/" and name is not None:
                continue
            longer = name + char if char == "." and name == "" else None
            node = "" if char == "/" else longer, advance(states, char)
            if node[1][0] and node not in seen:
                seen.add(node)
                queue.append((path + char, *node))
    return None
