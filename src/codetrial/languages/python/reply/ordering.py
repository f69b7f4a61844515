"""Orders statements from several blocks, so that they load as one module."""

import ast

from codetrial.languages.python.statements import Statement


def in_loading_order(
    statements: list[Statement], block_of: dict[Statement, int]
) -> list[Statement]:
    """Brings forward what one block needs, as it loads, from a later block."""
    first: dict[str, Statement] = {}
    for statement in statements:
        first |= {name: statement for name in statement.names.binds if name not in first}
    ordered: dict[Statement, None] = {}
    seen: set[Statement] = set()
    pending = [(statement, False, False) for statement in reversed(statements)]
    while pending:
        statement, ready, called = pending.pop()
        if ready:
            ordered[statement] = None
        elif statement not in seen:
            seen.add(statement)
            pending.append((statement, True, called))
            needs = statement.names.uses if called else statement.names.uses_now
            block = block_of.get(statement)
            earlier = [first[name] for name in sorted(needs) if name in first]
            # Within a block the model's order stands, even where it is wrong.
            pending += [(s, False, True) for s in earlier if block_of.get(s) != block]
    return _imports_first(list(ordered), block_of)


def _imports_first(statements: list[Statement], block_of: dict[Statement, int]) -> list[Statement]:
    leading: set[Statement] = set()
    past_imports: set[int | None] = set()
    for s in statements:
        docstring = s is statements[0] and isinstance(s.node, ast.Expr) and not s.names.uses
        if (s.is_import or docstring) and block_of.get(s) not in past_imports:
            leading.add(s)
        else:
            past_imports.add(block_of.get(s))
    return sorted(statements, key=lambda s: s not in leading)
