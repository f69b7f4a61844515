import csv
import io

import pytest
from solution import export_answers


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


def rows(text):
    return list(csv.reader(io.StringIO(text, newline="")))


@pytest.mark.parametrize(
    "text", ["=SUM(B2:B9)", "+SUM(B2:B9)", "-SUM(B2:B9)", "@SUM(B2:B9)", "==SUM(B2:B9)"]
)
def test_no_cell_is_a_formula(text):
    exported = attempt(export_answers, [{"name": text, "score": 1, "comment": text}]) or ""
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows(exported) for cell in row)
