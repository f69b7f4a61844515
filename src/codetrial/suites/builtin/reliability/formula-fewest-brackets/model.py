"""The editor's parser, and the fewest brackets found by trying every placement."""

import random
from collections import deque
from itertools import combinations

PREFIX = {"not": 3, "sum": 6, "neg": 8}
POSTFIX = {"exists": 2, "days": 6, "%": 10}
INFIX = {"or": (1, 2), "=": (4, 5), "+": (5, 6), "*": (7, 8), "^": (9, 9)}


def parse(tokens, floor=0):  # tokens is a deque
    token = tokens.popleft()
    if token == "(":
        out = parse(tokens)
        assert tokens.popleft() == ")"
    elif token in PREFIX:
        out = [*parse(tokens, PREFIX[token]), token]
    else:
        out = [token]
    while tokens:
        token = tokens[0]
        if token in POSTFIX and POSTFIX[token] >= floor:
            out += [tokens.popleft()]
        elif token in INFIX and INFIX[token][0] >= floor:
            tokens.popleft()
            out += [*parse(tokens, INFIX[token][1]), token]
        else:
            break
    return out


def read(tokens):
    left = deque(tokens)
    formula = parse(left)
    assert not left
    return formula


def written(formula, bracketed):
    stack = []
    for index, token in enumerate(formula):
        if token in INFIX:
            right = stack.pop()
            tokens = [*stack.pop(), token, *right]
        elif token in PREFIX:
            tokens = [token, *stack.pop()]
        else:
            tokens = [*stack.pop(), token] if token in POSTFIX else [token]
        stack.append(["(", *tokens, ")"] if index in bracketed else tokens)
    return stack.pop()


def fewest(formula):
    places = [i for i, token in enumerate(formula) if token in {*PREFIX, *POSTFIX, *INFIX}]
    for pairs in range(len(places)):
        if any(read(written(formula, some)) == formula for some in combinations(places, pairs)):
            return pairs
    return len(places)


def formulas(number, operators):
    rng = random.Random(operators)

    def grow(size):
        if size == 0:
            return [rng.choice("abcdef")]
        token = rng.choice([*PREFIX, *POSTFIX, *INFIX, "*", "^"])
        if token not in INFIX:
            return [*grow(size - 1), token]
        left = rng.randrange(size)
        return [*grow(left), *grow(size - 1 - left), token]

    return [grow(operators) for _ in range(number)]
