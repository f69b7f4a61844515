"""Published figures and verdicts, reproduced. docs/parity.md explains each difference."""

import json

import pytest
from support import read_rows, shared_data, write_rows

ONLY_WITHIN_TOLERANCE = {"HumanEval/21", "Mbpp/14", "Mbpp/276", "Mbpp/312", "Mbpp/574", "Mbpp/746"}
SAME_CODE_AS_THE_REFERENCE = {"Mbpp/255"}


@pytest.mark.parametrize(("name", "variant"), [("mbpp", "v0.1.0"), ("humaneval", "v0.1.9")])
def test_starcoder2s_verdicts(cli, name, variant):
    samples = shared_data(f"samples/starcoder2-{name}.jsonl")
    published = json.loads(samples.with_name(f"{samples.stem}_eval_results.json").read_text())[
        "eval"
    ]
    assert (
        cli("score", samples, "--suite", f"{name}+", "--variant", variant, "--out", "o").status == 0
    )
    differing = {}
    for row in read_rows("o"):
        (theirs,) = published[row["task_id"]]
        base = theirs["base_status"] == "pass"
        if (row["scores"]["base"], row["passed"]) != (
            base,
            base and theirs["plus_status"] == "pass",
        ):
            differing[row["task_id"]] = row["detail"]
    known = (ONLY_WITHIN_TOLERANCE | SAME_CODE_AS_THE_REFERENCE) & published.keys()
    assert differing.keys() == known, differing


@pytest.mark.parametrize(
    ("file", "solved"),
    [("GPT4-Turbo-CoT-Human", 146), ("ChatGPT-CoT", 113), ("Gemini-Direct-Human", 106)],
)
def test_mapcoders_chat_replies(cli, tmp_path, file, solved):
    records = read_rows(shared_data(f"samples/mapcoder/{file}-Python3-0-1.jsonl.gz"))
    samples = write_rows(
        tmp_path / "s", [{"task_id": r["task_id"], "reply": r["responses"][0]} for r in records]
    )
    cli("score", samples, "--suite", "humaneval", "--out", "o")
    assert sum(row["passed"] for row in read_rows("o")) >= solved


def test_human_evals_own_example(cli):
    folder = shared_data("humaneval")
    flags = ("--suite", "humaneval", "--data", folder / "example_problem.jsonl", "--timeout", 1)
    finished = cli("score", folder / "example_samples.jsonl", *flags, "--json")
    assert finished.result["metrics"]["pass@1"]["value"] == 0.5


@pytest.mark.parametrize(
    ("suite", "variant", "tasks"),
    [
        ("humaneval", "original", 164),
        ("humaneval+", "v0.1.10", 164),
        ("humaneval+", "mini", 164),
        ("mbpp+", "noextreme", 378),
        ("mbpp", "full/all", 974),
        ("mbpp", "sanitized/all", 427),
    ],
)
def test_every_reference_passes(cli, suite, variant, tasks):
    shared_data()
    result = cli("run", suite, "--variant", variant, "--model", "reference", "--json").result
    assert (result["attempts"], result["errors"], result["failures"]) == (tasks, 0, {})
