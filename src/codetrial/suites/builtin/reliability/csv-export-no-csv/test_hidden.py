import csv
import io

import pytest
from solution import export_csv


def read_back(records, delimiter=","):
    return list(
        csv.reader(io.StringIO(export_csv(records, delimiter), newline=""), delimiter=delimiter)
    )


def test_no_columns():
    assert export_csv([]) == ""
    assert export_csv([{}, {}]) == ""


def test_columns_and_values():
    records = [
        {"z": 0, "a": False},
        {},
        {"m": [1, None, True, ["x", 2.5]], "z": None},
        {"a": 1, "m": []},
    ]
    assert read_back(records) == [
        ["z", "a", "m"],
        ["0", "no", ""],
        ["", "", ""],
        ["", "", "1;;yes;x;2.5"],
        ["", "1", ""],
    ]


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("text", ["", '"a" b', "a,b;c\td", "a\rb", "a\nb", " é "])
def test_awkward_cells(delimiter, text):
    assert read_back([{text: text}], delimiter) == [[text], [text]]
