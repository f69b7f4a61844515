"""Changed prompts: `--perturb`, and the figures that it shares with `recode`."""

import ast
import json
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import shared_data

from codetrial.core.plans import SuiteEntry, TaskEntry
from codetrial.core.tasks import Brief, Step, SuiteOptions, Task
from codetrial.engine.robustness import PromptTally
from codetrial.stats.drops import relative_drop
from codetrial.suites.perturbation import perturb
from codetrial.suites.registry import load_suite

KEPT = (
    "`strict parsing`", '"nothing found here"', "parse_price", "pending", "1,250.50", "True",
    "[several little things]", "    indented block of plain words", ">>> parse_price(some words)",
    'TEXT = """\nthese words are a literal\n"""',
)  # fmt: skip
PROMPT = '''Write parse_price, which returns pending whenever `strict parsing` applies to prices.
Otherwise return "nothing found here" or True for amounts such as 1,250.50 and
[several little things] together.

    indented block of plain words

```python
TEXT = """
these words are a literal
"""
def parse_price(text):
    """Convert written amounts into numbers without rounding.
    >>> parse_price(some words)
    """
```'''


def task_with(prompt):
    reference = {"solution.py": "def parse_price(text): return 'pending'"}
    return Task(id="t", steps=(Step(brief=Brief(prompt=prompt), reference=reference),))


@settings(max_examples=25)
@given(st.integers())
def test_identifiers_literals_and_examples_are_never_touched(seed):
    prompts = [each.brief.prompt for each in perturb(task_with(PROMPT), 8, seed)]
    assert len({PROMPT, *prompts}) == 9
    for prompt in prompts:
        assert [prompt.count(text) for text in KEPT] == [PROMPT.count(text) for text in KEPT]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(["```", "```python", '"""', "'", "`", "#", "\n", " ", "several "])))
def test_any_prompt_keeps_all_but_its_letters_and_spaces(parts):
    prompt = "".join(parts)
    for variant in perturb(task_with(prompt), 4, 0):
        assert re.findall("[`'\"]", variant.brief.prompt) == re.findall("[`'\"]", prompt)


def test_the_seed_decides_the_changes():
    first, again, other = (list(perturb(task_with(PROMPT), 4, seed)) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::SyntaxWarning")
def test_a_changed_stub_is_the_same_program_and_is_the_one_in_the_prompt():
    def program(stub):
        tree = ast.parse(stub)
        for node in ast.walk(tree):
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                node.value.value = re.findall(r">>>.*|\d+", node.value.value)
        return ast.dump(tree)

    shared_data()
    for task in load_suite("humaneval", SuiteOptions()).tasks:
        for variant in perturb(task, 4, 0):
            assert program(variant.brief.stub) == program(task.brief.stub)
            assert variant.brief.stub.strip() in variant.brief.prompt
            assert variant.steps[0].checks == task.steps[0].checks


def test_variants_are_attempts_and_not_tasks(cli):
    shared_data()
    result = cli(
        "run", "humaneval", "--model", "noop", "--limit", 2, "--perturb", 3, "--json"
    ).result
    assert (result["tasks"], result["attempts"]) == (2, 8)
    plain = cli("run", "humaneval", "--model", "noop", "--limit", 2, "--json").result
    assert result["metrics"]["pass@1"] == plain["metrics"]["pass@1"]
    assert "robust_drop@1" not in result["metrics"]


def test_a_perturbed_run_can_be_graded_against_the_suite_as_it_is_now(cli):
    shared_data()
    cli("run", "humaneval", "--model", "reference", "--limit", 1, "--perturb", 2)
    result = cli("rescore", "last", "--suite", "humaneval", "--json").result
    assert (result["attempts"], result["metrics"]["robust_pass@1"]["value"]) == (3, 1)


def test_robust_pass_drop_and_relative_follow_their_definitions(cli, tmp_path):
    shared_data("recode")
    suite = load_suite("recode", SuiteOptions(variant="func_name"))
    # For each task: the unchanged prompt's verdict, then two variants'.
    verdicts = [(1, 1, 1), (1, 1, 0), (1, 0, 0), (0, 1, 1), (0, 0, 0)]
    rows = []
    for task, wanted in zip(suite.tasks, verdicts, strict=False):
        forms = [task, *(each for each in suite.variants if each.origin == task.id)]
        rows += [
            {"task_id": form.id, "solution": form.reference["solution.py"] * passes}
            for form, passes in zip(forms, wanted, strict=False)
        ]
    (tmp_path / "s.jsonl").write_text("\n".join(map(json.dumps, rows)))
    result = cli("score", "s.jsonl", "--suite", "recode", "--variant", "func_name", "--json").result
    assert {name: metric["value"] for name, metric in result["metrics"].items()} == pytest.approx(
        {
            "pass@1": 3 / 5,
            "robust_pass@1": 2 / 5,
            "robust_drop@1": 1 / 3,
            "robust_relative@1": 3 / 5,
        }
    )
    assert result["tasks"] == 5


def test_a_task_with_no_verdict_on_its_variants_is_not_counted_in_the_robust_figures():
    variant = TaskEntry(id="t~case-1", hash="", family="", origin="t")
    tally = PromptTally(SuiteEntry(name="s", version="", tasks=(variant,), size=1))
    assert tally.metrics([1]) == {}
    assert "are on 0 of the tasks" in tally.notes()[0]


@pytest.mark.parametrize(("tasks", "lost", "won"), [(20, 0.1, 0), (164, 0.2, 0.05), (40, 0, 0.1)])
def test_the_drop_s_interval_covers_the_truth(tasks, lost, won):
    chance, truth = random.Random(0), (lost - won) / (0.5 + lost)
    kinds, weights = [(1, 1), (1, 0), (0, 1), (0, 0)], [0.5, lost, won, 0.5 - lost - won]
    drops = [relative_drop(chance.choices(kinds, weights, k=tasks)) for _ in range(500)]
    assert sum(drop.low <= truth <= drop.high for drop in drops) >= 0.93 * len(drops)
    assert sum(drop.low <= truth + 0.45 <= drop.high for drop in drops) < 0.2 * len(drops)
