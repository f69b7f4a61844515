import json

import pytest
from support import shared_data

from codetrial.core.tasks import SuiteOptions
from codetrial.suites.registry import load_suite


@pytest.fixture(autouse=True)
def _data():
    shared_data("recode")


@pytest.mark.parametrize(
    ("family", "changes"), [("nlaugmenter", 10), ("func_name", 6), ("natgen", 7), ("format", 6)]
)
def test_every_published_prompt_is_kept_or_accounted_for(family, changes):
    suite = load_suite("recode", SuiteOptions(variant=family))
    assert len(suite.tasks) == 164
    assert len(suite.variants) + len(suite.unusable) == 164 * changes
    assert len(suite.unusable) < 0.03 * len(suite.variants)
    assert bool(suite.notes) == bool(suite.unusable)


@pytest.mark.parametrize("change", ["tab_indent", "SynonymInsertion", "FuncRenameCamelCase"])
def test_references_pass_where_the_published_solution_was_not_adapted(cli, change):
    done = cli(
        "run", "recode", "--variant", change, "--tasks", "33,66", "--model", "reference", "--json"
    )
    assert done.result["attempts"] == 4
    assert done.result["metrics"]["robust_pass@1"]["value"] == 1


def test_one_published_file_is_scored_by_its_own_ids(cli, tmp_path):
    file = shared_data("recode/func_name/humaneval_FuncRenameCamelCase_s0.jsonl.gz")
    row = {"task_id": "HumanEval/2", "solution": "def truncateNumber(n): return n % 1"}
    (tmp_path / "s.jsonl").write_text(json.dumps(row))
    done = cli("score", "s.jsonl", "--suite", "recode", "--data", file, "--json")
    assert done.result["metrics"]["pass@1"]["value"] == 1


def test_changed_prompts_are_not_changed_again(cli):
    done = cli("run", "recode", "--variant", "tab_indent", "--model", "noop", "--perturb", 1)
    assert done.status == 2
    assert "Drop --perturb" in done.err
