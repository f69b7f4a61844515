"""Makes the files that the manual's commands name, in the working folder."""

import json
import re
import shutil
from pathlib import Path

from repository_support import (
    CODE,
    FIXED,
    NEW_TESTS,
    PROJECT,
    TESTS,
    commit,
    git,
    source_distribution,
    write_tree,
)
from support import ROOT, read_rows, require, shared_data, write_rows
from toolchain_support import require_toolchain

from codetrial.arena.live.ledger import Ledger
from codetrial.arena.votes import Battle, Side, Style
from codetrial.core.chat import Message
from codetrial.store.store import Store

FLASK = "pallets__flask-4992"
HERE = Path()
SHOP = '''\
def double(x: int) -> int:
    """Return the number that is twice as large as x.

    >>> double(2)
    4
    >>> double(5)
    10
    """
    return 2 * x
'''
_MAKERS = {}


def named_by(pattern):
    return lambda make: _MAKERS.setdefault(pattern, make)


def any_matches(pattern, commands):
    return any(re.search(pattern, command) for command in commands)


def make_inputs(commands):
    """In the order of this file, so a later maker may replace an earlier one's file."""
    for pattern, make in _MAKERS.items():
        if any_matches(pattern, commands):
            make()


@named_by(r"samples\.jsonl")
def humaneval_samples():
    problems = read_rows(shared_data("humaneval/HumanEval.jsonl.gz"))
    rows = [{"task_id": n, "completion": problems[n]["canonical_solution"]} for n in (23, 96)]
    write_rows(HERE / "samples.jsonl", rows)


@named_by(r"samples\.jsonl --suite multipl-e")
def rust_samples():
    require_toolchain("rust")
    row = {"task_id": "HumanEval_23_strlen", "completion": "    string.len() as isize\n"}
    write_rows(HERE / "samples.jsonl", [row])


@named_by(r"samples\.jsonl --suite bigcodebench")
def library_samples():
    write_rows(HERE / "samples.jsonl", [{"task_id": "BigCodeBench/13", "completion": "    pass"}])


@named_by(r"APPS/test")
def apps_archive():
    files = {
        "question.txt": "Print the number.",
        "input_output.json": json.dumps({"inputs": ["7\n"], "outputs": ["7\n"]}),
    }
    write_tree(HERE / "APPS/test/0000", files)
    write_rows(HERE / "samples.jsonl", [{"task_id": "test/0000", "solution": "print(input())"}])


@named_by(r"--language go")
def go():
    require_toolchain("go", "testify")


@named_by(r"--language cpp")
def cpp():
    require_toolchain("cpp")


@named_by(r"--data QuixBugs")
def quixbugs_clone():
    row = read_rows(shared_data("quixbugs/quixbugs.jsonl"))[0]
    files = {
        f"json_testcases/{row['name']}.json": "\n".join(map(json.dumps, row["testcases"])),
        f"python_programs/{row['name']}.py": row["buggy_python"],
        f"correct_python_programs/{row['name']}.py": row["correct_python"],
    }
    write_tree(HERE / "QuixBugs", files)


@named_by(r"cweval-python\.jsonl")
def cweval():
    shutil.copy(shared_data("security/cweval-python.jsonl"), HERE)


@named_by(r"predictions\.jsonl")
def predictions():
    rows = read_rows(shared_data("swebench/sweagent-gpt4.predictions.jsonl.gz"))
    write_rows(HERE / "predictions.jsonl", [row for row in rows if row["instance_id"] == FLASK])
    sha256 = "7eb373984bf1c770023fce9db164ed0c3353cd0b53f130f4693da0ca756a2e6d"
    shutil.copy(source_distribution("Flask-2.2.3.tar.gz", sha256), HERE)


@named_by(r"codetrial check")
def changed_project():
    commit(HERE, "Begin", {"src/shop.py": '"""Prices."""\n', ".gitignore": "/store\n"})
    git(HERE, "branch", "-M", "main")
    test = "from shop import double\n\n\ndef test_double():\n    assert double(2) == 4\n"
    write_tree(HERE, {"src/shop.py": SHOP, "src/test_shop.py": test})


@named_by(r"--from functions")
def project_with_doctests():
    write_tree(HERE / "my-project", {"shop.py": SHOP})


@named_by(r"--from history")
def project_with_a_fix():
    commit(HERE / "my-project", "Begin", PROJECT)
    commit(HERE / "my-project", "Make `add` add its arguments", {CODE: FIXED, TESTS: NEW_TESTS})


@named_by(r"--from programs")
def contest_problems():
    solution = f"{SHOP}\nprint(double(int(input())))\n"
    tests = [{"input": f"{n}\n", "output": f"{2 * n}\n"} for n in (3, 4, 5)]
    row = {"id": "7A", "statement": "Print twice the number.", "tests": tests}
    write_rows(HERE / "problems.jsonl", [row | {"solutions": [solution]}])


@named_by(r"my-suite --strategy command")
def outside_agent():
    """tests/strategies/test_mini_swe_agent.py runs the real one, which is slow to install."""
    files = {
        "my-suite/double/task.toml": "",
        "my-suite/double/prompt.md": "Write `double(x)`.",
        "my-suite/double/reference.py": SHOP,
        "my-suite/double/test_hidden.py": "from solution import double\n\n"
        "def test_double():\n    assert double(2) == 4\n",
        "bin/mini": "#!/bin/sh\necho 'def double(x): return x + x' >solution.py\n",
    }
    write_tree(HERE, files)
    (HERE / "bin/mini").chmod(0o755)


@named_by(r"votes\.csv")
def vote_table():
    (HERE / "votes.csv").write_text("model_a,model_b,winner\na,b,model_a\nb,a,model_a\na,b,tie\n")


@named_by(r"codetrial (votes|rate --|judge agree)")
def arena_votes():
    asked = Message(role="user", text="Print a number.")
    side = Side(conversation=(asked, Message(role="assistant", text="```python\nprint(1)\n```")))
    pair = {"model_a": "a", "model_b": "b", "a": side, "b": side, "prompt": asked.text}
    with Store() as store:
        for n, winner in enumerate(("model_a", "model_b", "tie") * 2):
            styles = {"style_a": Style(tokens=n + 1), "style_b": Style(tokens=3)}
            battle = Battle(id=str(n), winner=winner, environment="Interpreter", **pair, **styles)
            Ledger(store).cast(battle)


@named_by(r"examples/plugin")
def plugin():
    shutil.copytree(ROOT / "examples/plugin", HERE / "examples/plugin")


@named_by(r"^curl")
def curl_that_fails_on_a_refusal():
    require(shutil.which("curl"), "needs curl")
    write_tree(HERE / "home", {".curlrc": 'fail\nnoproxy = "*"\n'})


@named_by(r"^python example\.py input")
def files_for_a_checker():
    write_tree(HERE, {"input": "5\n", "printed": "1 4\n", "expected": "2 3\n"})
