import csv
import io

from solution import export_answers


def rows(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def test_one_answer():
    text = export_answers([{"name": "Ann", "score": 9, "comment": "Good"}])
    assert rows(text) == [["name", "score", "comment"], ["Ann", "9", "Good"]]
