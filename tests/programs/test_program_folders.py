"""People's own tasks of the kind `program`."""

import pytest
from model_server import ModelServer
from support import read_rows, write_rows

from codetrial.core.errors import InputError
from codetrial.suites.folder import load_folder
from codetrial.suites.folder.files import write_folder

RIGHT = "def double(n):\n    return 2 * n\n\n\nprint(double(int(input())))\n"
SQUARE = "print(int(input()) ** 2)\n"


def program_task(prompt, reference, **tests):
    files = {"task.toml": 'kind = "program"\ntimeout = 2\n', "prompt.md": prompt}
    for place, pairs in tests.items():
        for number, (given, printed) in enumerate(pairs, 1):
            files |= {f"{place}/{number}.in": given, f"{place}/{number}.out": printed}
    return files | {"reference.py": reference}


TESTS = [(f"{n}\n", f"{2 * n}\n") for n in (0, *[2] * 8, 31337)]
TASK = program_task("Double the number.", RIGHT, examples=[("2\n", "4\n")], tests=TESTS)
TASK["wrong.py"] = SQUARE


@pytest.fixture
def folder(tmp_path):
    write_folder(tmp_path / "suite" / "double", TASK)
    return tmp_path / "suite" / "double"


def test_a_written_task_is_sound(cli, folder):
    done = cli("suite", "verify", folder.parent, "--json", "--mutants", 2)
    assert done.status == 0
    assert (done.json["reference_passes"], done.json["wrong_answers_caught"]) == (1, 1)
    assert done.json["mutants_killed"] == done.json["mutants"] > 0
    with pytest.raises(InputError, match="not empty"):
        write_folder(folder, TASK)


def test_files_saved_on_windows_give_the_same_verdicts(cli, folder, tmp_path):
    for file in folder.glob("*/*"):
        file.write_bytes(file.read_text().replace("\n", "\r\n").encode("utf-16"))
    (folder / "tests/10.out").rename(folder / "tests/10.ans")
    rows = [{"task_id": "double", "solution": code} for code in (RIGHT, SQUARE)]
    cli("score", write_rows(tmp_path / "s.jsonl", rows), "--suite", folder, "--out", "out.jsonl")
    right, wrong = read_rows("out.jsonl")
    assert (right["status"], wrong["status"]) == ("pass", "fail")
    assert wrong["detail"].startswith("test tests/10: given '31337\\n'")


@pytest.mark.parametrize(("shown", "hidden"), [(2, 3), (3, 2)])
def test_decimals_in_either_folder_make_all_the_answers_real(cli, tmp_path, shown, hidden):
    examples, tests = ([(f"{n}\n", f"{n / 2:g}\n")] for n in (shown, hidden))
    half = "print(int(input()) / 2)\n"
    task = program_task("Halve.", half, tests=tests, examples=examples)
    write_folder(tmp_path / "t", task)
    result = cli("run", tmp_path / "t", "--model", "reference", "--json").result
    assert result["metrics"]["pass@1"]["value"] == 1


def test_repair_sees_the_examples_and_never_a_hidden_test(cli, folder):
    prompts = []

    def reply(call):
        prompts.append(call.prompt)
        code = RIGHT.replace("2 * n", "n") if len(prompts) == 1 else "print(2 * int(input()))\n"
        return f"```python\n{code}```"

    with ModelServer(reply) as server:
        flags = ("--model", "openai/m", "--base-url", server.url, "--strategy", "repair", "--json")
        done = cli("run", folder, *flags)
    assert done.result["metrics"]["pass@1"]["value"] == 1
    assert "Example input:\n\n```\n2\n```" in prompts[0]
    assert "printed '2', expected '4'" in prompts[1]
    assert "31337" not in "".join(prompts)


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("tests/1.out", None, "has no 1.out"),
        ("tests/1.in", None, "has no 1.in"),
        ("tests/input3.txt", "1", "is no test"),
        ("reference.py", None, "has no reference.py"),
        ("checker.py", "def (", "checker.py:1"),
        ("checker.py", "# later", "is empty"),
        ("task.toml", 'kind = "program"\nlanguage = "cobol"', "no language 'cobol'"),
        ("task.toml", 'kind = "program"\nlanguage = "go"', "has no reference.go"),
        ("task.toml", 'kind = "program"\ntolerance = -1', "tolerance"),
    ],
)
def test_a_faulty_folder_is_refused_with_its_cause(folder, name, text, words):
    (folder / name).unlink() if text is None else (folder / name).write_text(text)
    with pytest.raises(InputError, match=words):
        load_folder(folder)
