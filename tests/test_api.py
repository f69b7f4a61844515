import asyncio
import subprocess
import sys
import threading

import numpy
import pytest
from support import ROOT, shared_data

import codetrial
from codetrial._api.jobs import _RunOptions
from codetrial.core.options import Options


def test_run_and_score_return_the_commands_figures(adding_suite):
    data = adding_suite[-1]
    summary = codetrial.run("humaneval", model=["reference", "noop"], data=data, limit=4)
    assert [result.metrics["pass@1"].value for result in summary.results] == [1, 0]
    assert summary.results[1].difference.value == -1
    rows = [{"task_id": "T/1", "completion": f"    return x + {n}"} for n in range(4)]
    (result,) = codetrial.score(rows, suite="humaneval", data=data, k=2).results
    assert result.metrics["pass@2"].value == 0.5


@pytest.mark.parametrize(
    "call", [{"workerz": 2}, {"timeout": -1}, {"samples": []}, {"samples": ["text"]}]
)
def test_bad_input_raises_our_error(adding_suite, call):
    arguments = {"samples": [{"task_id": "T/1", "solution": ""}], "data": adding_suite[-1]} | call
    with pytest.raises(codetrial.CodetrialError):
        codetrial.score(suite="humaneval", **arguments)


def test_every_typed_option_is_a_real_one():
    assert set(_RunOptions.__annotations__) <= set(Options.__struct_fields__)


def test_a_rewarder_grades_batch_after_batch(adding_suite):
    batch = [("T/1", "    return x + 1"), (2, "    return x"), ("T/1", "    return x + 1")]
    with codetrial.Rewarder("humaneval", data=adding_suite[-1], code="completion") as rewarder:
        assert rewarder.prompts["T/1"].startswith("def add_1")
        verdicts = rewarder.grade(batch)
        assert [verdict.reward for verdict in verdicts] == [1, 0, 1]
        assert verdicts[1].detail == "add_2(10) returned 10, expected 12"

        async def two_batches():
            return await asyncio.gather(
                rewarder.agrade(batch), rewarder.agrade(batch[::-1]), rewarder.agrade([])
            )

        assert asyncio.run(two_batches()) == [verdicts, verdicts[::-1], []]
        with pytest.raises(codetrial.CodetrialError, match="T/9"):
            rewarder.grade([("T/9", "")])
        for misshapen in (batch[0], dict(batch), [{"task_id": "T/1", "code": ""}], [("T/1",)]):
            with pytest.raises(codetrial.CodetrialError, match="pairs"):
                rewarder.grade(misshapen)
    with pytest.raises(codetrial.CodetrialError, match="closed"):
        rewarder.grade(batch)


def test_the_training_example_learns_the_right_answers():
    shared_data("humaneval")
    command = [sys.executable, ROOT / "examples" / "rewards.py"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    rewards = [float(line.split()[-1]) for line in lines if line.startswith("step")]
    assert rewards[0] < 0.6 < 0.9 < rewards[-1]


def test_an_interrupted_batch_is_dropped(adding_suite, monkeypatch):
    graded, resumed = [], threading.Event()

    def grade(self, task, code):
        graded.append(code)
        if code == "0":
            raise KeyboardInterrupt
        resumed.wait(30)

    monkeypatch.setattr(codetrial.Rewarder, "_grade", grade)
    with codetrial.Rewarder("humaneval", data=adding_suite[-1], workers=1) as rewarder:
        with pytest.raises(KeyboardInterrupt):
            rewarder.grade([(1, str(number)) for number in range(9)])
        resumed.set()
        rewarder.grade([(1, "next")])
    assert graded in (["0", "next"], ["0", "1", "next"])


def test_numpys_numbers_are_taken_as_pythons(adding_suite):
    rows = [{"task_id": numpy.int64(1), "completion": "    return x + 1"}]
    numbers = {"k": numpy.array([1]), "workers": numpy.int64(1), "timeout": numpy.float32(3)}
    summary = codetrial.score(rows, suite="humaneval", data=adding_suite[-1], **numbers)
    assert summary.results[0].metrics["pass@1"].value == 1
