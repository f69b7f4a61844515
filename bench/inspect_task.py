"""HumanEval samples scored by inspect-ai, with its `local` sandbox, which isolates nothing."""

import gzip
import json
import sys
import tempfile
from pathlib import Path

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.scorer import CORRECT, INCORRECT, Score, accuracy, scorer
from inspect_ai.solver import solver
from inspect_ai.util import sandbox

problems_file, samples_file, workers = sys.argv[1:]
with gzip.open(problems_file, "rt") as lines:
    problems = {row["task_id"]: row for row in map(json.loads, lines)}
rows = [json.loads(line) for line in Path(samples_file).read_text().splitlines()]


@solver
def given():
    async def solve(state, generate):
        return state

    return solve


@scorer(metrics=[accuracy()])
def passes():
    async def score(state, target):
        row = rows[state.sample_id - 1]
        task = problems[row["task_id"]]
        program = (
            f"{task['prompt']}{row['completion']}\n{task['test']}\ncheck({task['entry_point']})"
        )
        result = await sandbox().exec([sys.executable, "-c", program], timeout=3)
        return Score(value=CORRECT if result.success else INCORRECT)

    return score


dataset = [Sample(id=number, input=row["task_id"]) for number, row in enumerate(rows, 1)]
(log,) = eval(
    Task(dataset=dataset, solver=given(), scorer=passes(), sandbox="local"),
    model="mockllm/model",
    max_subprocesses=int(workers),
    display="none",
    log_dir=tempfile.mkdtemp(),
)
with open(Path(samples_file).with_name("out.jsonl"), "w") as out:
    for sample in sorted(log.samples, key=lambda sample: sample.id):
        passed = sample.scores["passes"].value == CORRECT
        print(json.dumps({"task_id": sample.input, "passed": passed}), file=out)
