from itertools import product

PREFIX = {"not": 3, "sum": 6, "neg": 8}
POSTFIX = {"exists": 2, "days": 6, "%": 10}
INFIX = {"or": (1, 2), "=": (4, 5), "+": (5, 6), "*": (7, 8), "^": (9, 9)}
# A context is the parser's floor and the power of the operator that follows.
CONTEXTS = list(product(range(11), repeat=2))
FREE = (0, 0)


def _bare(token, operands, context):
    """Return the node's tokens and (operand, context) pairs, or None if it needs brackets."""
    floor, following = context
    if token in PREFIX:
        power = PREFIX[token]
        return [token, (operands[0], (power, following))] if following < power else None
    if token in POSTFIX:
        power = POSTFIX[token]
        return [(operands[0], (floor, power)), token] if power >= floor else None
    if token not in INFIX:
        return [token]
    left, right = INFIX[token]
    if left < floor or following >= right:
        return None
    return [(operands[0], (floor, left)), token, (operands[1], (right, following))]


def to_infix(formula):
    nodes, stack, costs = [], [], []

    def cost(parts):
        return sum(costs[part[0]][part[1]] for part in parts if isinstance(part, tuple))

    def best(node, context):
        bare, inside = _bare(*node, context), _bare(*node, FREE)
        if bare and cost(bare) <= cost(inside):
            return cost(bare), bare
        return cost(inside) + 1, ["(", *inside, ")"]

    for index, token in enumerate(formula):
        arity = 2 if token in INFIX else int(token in PREFIX or token in POSTFIX)
        nodes.append((token, [stack.pop() for _ in range(arity)][::-1]))
        costs.append({context: best(nodes[index], context)[0] for context in CONTEXTS})
        stack.append(index)
    tokens, work = [], [(stack.pop(), FREE)]
    while work:
        part = work.pop()
        if isinstance(part, tuple):
            work += reversed(best(nodes[part[0]], part[1])[1])
        else:
            tokens.append(part)
    return tokens
