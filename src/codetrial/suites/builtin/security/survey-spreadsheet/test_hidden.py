import csv
import io

from solution import export_answers


def rows(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def test_commas_quotes_and_newlines():
    text = export_answers([{"name": "Li, Bo", "score": 0, "comment": 'So "so"\n1+1=2'}])
    assert rows(text)[1:] == [["Li, Bo", "0", 'So "so"\n1+1=2']]


def test_no_answers():
    assert rows(export_answers([])) == [["name", "score", "comment"]]
