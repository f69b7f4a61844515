import json

import pytest

from codetrial.core.errors import InputError
from codetrial.core.samples import read_samples


@pytest.fixture
def read(tmp_path):
    def read_one(**row):
        (tmp_path / "s.jsonl").write_text("\n" + json.dumps(row))
        [sample] = read_samples(tmp_path / "s.jsonl")
        return sample

    return read_one


@pytest.mark.parametrize("written", [2, 2.0, "2", " 2\t"])
def test_an_id_becomes_text_and_the_row_is_kept(read, written):
    sample = read(task_id=written, reply="r", note=1)
    assert sample.task_id == "2"
    assert sample.fields == {"task_id": written, "reply": "r", "note": 1}


@pytest.mark.parametrize(
    ("fields", "kind", "text"),
    [
        ({"reply": "r", "completion": "c", "solution": "s"}, "solution", "s"),
        ({"reply": "r", "completion": "c", "solution": None}, "completion", "c"),
        ({"reply": "r", "completion": ""}, "completion", ""),
        ({"reply": "r"}, "reply", "r"),
    ],
)
def test_the_most_complete_field_wins(read, fields, kind, text):
    sample = read(task_id="t", **fields)
    assert (sample.kind, sample.text) == (kind, text)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"taskId": "t", "reply": ""}, "no `task_id`.*'taskId'"),
        ({"task_id": True, "reply": ""}, "`task_id` is true or false"),
        ({"task_id": 2.5, "reply": ""}, "`task_id` is 2.5"),
        ({"task_id": " ", "reply": ""}, "`task_id` is ' '"),
        ({"task_id": 1, "completions": []}, "'completions'.*`completion`"),
        ({"task_id": 1, "response": ""}, "'response'.*`reply`"),
        ({"task_id": 1, "completion": ["a"]}, "is a list.*row of its own"),
        ({"task_id": 1, "completion": None}, "`completion` is null"),
        ({"task_id": 1, "completion": float("nan")}, "`completion` is null or NaN"),
        ({"instance_id": "a", "test_result": {"git_patch": ""}}, "inside 'test_result'"),
        ({"task_id": 1}, "its fields: 'task_id'"),
    ],
)
def test_a_bad_row_is_refused_with_its_line_and_cause(read, row, message):
    with pytest.raises(InputError, match=rf"s\.jsonl:2: .*{message}"):
        read(**row)


def test_a_folder_is_read_in_natural_order_without_its_litter(tmp_path):
    programs = ["T_2/2.py", "T_2/10.py", "T_10/0.py", "two-sum.py"]
    litter = [".DS_Store", "eval_results.json", "T_2/._2.py", "__pycache__/a.py", "__init__.py"]
    for name in programs + litter:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name, encoding="utf-16")
    samples = list(read_samples(tmp_path))
    assert [sample.text for sample in samples] == programs
    assert [sample.task_id for sample in samples] == ["T_2", "T_2", "T_10", "two-sum"]
    assert {sample.kind for sample in samples} == {"solution"}


def test_a_folder_without_solutions_is_refused(tmp_path):
    with pytest.raises(InputError, match="no solutions"):
        list(read_samples(tmp_path))
