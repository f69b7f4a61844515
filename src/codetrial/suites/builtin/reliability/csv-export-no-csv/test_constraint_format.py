import pytest
from solution import export_csv


@pytest.mark.parametrize(
    ("delimiter", "cell", "written"),
    [
        (",", "a b", "a b"),
        (",", "a;b", "a;b"),
        (";", "a;b", '"a;b"'),
        (";", "a,b", "a,b"),
        (",", "\ta", "\ta"),
        ("\t", "a\tb", '"a\tb"'),
        (",", 'a"b', '"a""b"'),
        (",", " a", '" a"'),
        (",", "a ", '"a "'),
        (",", "a\r", '"a\r"'),
        (",", "a\n", '"a\n"'),
        (",", "", '""'),
    ],
)
def test_quoting(delimiter, cell, written):
    assert export_csv([{cell: cell}], delimiter) == f"{written}\r\n{written}\r\n"


def test_empty_cells_among_others_are_bare():
    assert export_csv([{"a": "", "b": ""}]) == "a,b\r\n,\r\n"
