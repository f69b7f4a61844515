import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from codetrial.languages.python.mutation import mutants

SOURCE = '''
def fee(días: int = 0) -> "int":
    """Charges 5."""
    if días < 0:  # kept
        raise ValueError("negative: 1")
    return max(días * 2 + 1, 3)
'''


def test_behaviour_is_mutated_but_not_words_for_people():
    found = mutants(SOURCE, 100)
    assert {"`días < 0` became `días <= 0`", "`3` became `4`"} <= {m.description for m in found}
    for mutant in found:
        assert all(text in mutant.source for text in ('-> "int"', "Charges 5.", "# kept"))
        assert mutant.source.split("\n")[mutant.line - 1] != SOURCE.split("\n")[mutant.line - 1]


def test_a_changed_operator_keeps_its_place_in_the_expression():
    changed = [ast.unparse(ast.parse(m.source)) for m in mutants("x = a - b * c", 9)]
    assert "x = a - (b + c)" in changed


@given(st.integers(0, 12))
def test_the_choice_is_bounded_distinct_and_repeatable(limit):
    found = mutants(SOURCE, limit)
    assert found == mutants(SOURCE, limit)
    assert len({mutant.source for mutant in found}) == min(limit, len(mutants(SOURCE, 100)))


def test_source_that_does_not_parse_has_no_mutants():
    assert mutants("def f(:", 5) == []


@pytest.mark.parametrize("awkward", ["+".join("a" * 400), "0x" + "f" * 5000], ids=["deep", "long"])
def test_what_cannot_be_written_out_again_is_passed_over(awkward):
    found = mutants(f"def f():\n    x = {awkward}\n    return True\n", 1000)
    assert "`True` became `False`" in [mutant.description for mutant in found]
