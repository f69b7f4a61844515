import datetime
import json
import threading
import tomllib
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from model_server import ModelServer
from repository_support import write_tree
from support import shared_data, write_rows

from codetrial.builders.programs.codeforces import Catalogue
from codetrial.builders.programs.contests import Contest, read_contests
from codetrial.core.errors import InputError
from codetrial.suites.folder.chains import read_chain

STATEMENT = "Print the sum of the squares.\n\nInput\n1 2\nOutput\n5\n"
TESTS = [{"input": a, "output": b} for a, b in [("1 2", "5"), ("3 4 5", "50"), ("7", "49")]]
SOLUTION = '''\
POWER = 2

def square(x):
    """Raise a number to the power."""
    return x ** POWER

def at(i):
    """The square of the i-th of the numbers."""
    return square(numbers[i])

numbers = list(map(int, input().split()))
print(sum(at(i) for i in range(len(numbers))))
'''
API = {
    "/problemset.problems?lang=en": {
        "problems": [{"contestId": 7, "index": "A", "rating": 2400, "tags": ["math", "dp"]}]
    },
    "/contest.list?lang=en": [{"id": 7, "startTimeSeconds": 1_700_000_000}, {"id": 8}],
}


@pytest.fixture
def codeforces():
    """Its `refusals` are answered first."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            refusal = server.refusals and server.refusals.pop()
            self.send_response(503 if refusal else 200)
            self.end_headers()
            self.wfile.write(
                refusal or json.dumps({"status": "OK", "result": API[self.path]}).encode()
            )

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.refusals, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def build(cli, tmp_path, rows, *flags):
    rows = [{"statement": STATEMENT, "tests": TESTS} | row for row in rows]
    file = write_rows(tmp_path / "problems.jsonl", rows)
    done = cli("suite", "build", file, "--from", "programs", "--output", "suite", "--json", *flags)
    return {each["name"]: each["reason"] for each in done.json["dropped"]}


def read(folder):
    return read_chain(folder, tomllib.loads((folder / "task.toml").read_text()))


def test_an_accepted_solution_is_split_and_joined_to_its_rating(cli, tmp_path, codeforces):
    wrong = SOLUTION.replace("POWER = 2", "POWER = 3")
    rows = [
        {"id": "7A", "solutions": [wrong, "int main() {}", SOLUTION]},
        {"id": "wrong", "solution": wrong},
        {"id": "none"},
        {"id": "same", "tests": [test | {"output": "YES"} for test in TESTS]},
        {"id": "shown", "solution": SOLUTION, "tests": TESTS[:1]},
        {"id": "open", "solution": SOLUTION, "statement": "If there are several, print any."},
    ]
    reasons = build(cli, tmp_path, rows, "--codeforces", codeforces.url)
    assert {name: reason.partition(":")[0] for name, reason in reasons.items()} == {
        "7A at()": "as a turn of its own, its results are not the same when it is called alone",
        "wrong": "the official tests accept no solution",
        "none": "it has no solution (--model writes one)",
        "same": "all its tests have one output, so a constant would pass",
        "shown": "the examples in its statement are its only tests",
        "open": "it has several right answers and no checker",
    }
    settings, chain = read(tmp_path / "suite/7A")
    assert (settings.date, settings.difficulty) == (datetime.date(2023, 11, 14), "hard")
    assert [(link.name, link.depends_on) for link in chain.links] == [
        ("square", ()),
        ("main", ("square",)),
    ]
    assert (chain.given.strip(), len(chain.links[1].program.tests)) == ("POWER = 2", 3)


def test_a_model_writes_from_the_editorial_and_is_told_why_it_failed(cli, tmp_path):
    def reply(call):
        if call.prompt.startswith("Write the specification"):
            return "Returns the product of the number with itself."
        assert "Square each." in call.prompt
        body = "x * x" if "Try 1 failed" in call.prompt else "x"
        main = "def main():\n    print(sum(square(int(w)) for w in input().split()))"
        return f"```python\ndef square(x):\n    return {body}\n\n{main}\n```"

    with ModelServer(reply) as server:
        flags = ("--model", "openai/any", "--base-url", server.url)
        assert not build(cli, tmp_path, [{"id": 1, "editorial": "Square each."}], *flags)
    square, main = read(tmp_path / "suite/1")[1].links
    assert square.statement.startswith("Returns the product") and main.depends_on == ("square",)


def test_apps_problems_keep_their_official_tests(cli, tmp_path):
    file = shared_data("apps/native-train-examples.jsonl")
    built = cli("suite", "build", file, "--from", "programs", "--output", "suite", "--json").json
    assert [task["id"] for task in built["kept"]] == ["train-4184"]
    last = read(tmp_path / "suite/train-4184")[1].links[-1]
    assert ("-1", "False") in [(call.arguments, call.returns) for call in last.calls]


@pytest.mark.parametrize(
    ("given", "printed"),
    [
        ("test/sample-1.in", "test/sample-1.out"),
        ("data/secret/group/1.in", "data/secret/group/1.ans"),
        ("in1.txt", "ans1.txt"),
        ("input_1.txt", "output_1.txt"),
        ("in/1.txt", "out/1.txt"),
        ("input/input00.txt", "output/output00.txt"),
        ("tests/01", "tests/01.a"),
    ],
)
def test_each_tools_folders_are_read(tmp_path, given, printed):
    files = {
        f"7/a/{given}": "1 2\r\n",
        f"7/a/{printed}": "5",
        "7/a/problem.html": "<style>p {}</style><p>n &lt; 10<sup>5</sup></p>",
        "7/a/a.py": SOLUTION,
        "7/a/gen.py": "print(1)",
        "7/b/.cph/b.prob": json.dumps({"name": "B", "tests": TESTS}),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    found, bare = read_contests(tmp_path / "7")
    assert (found.id, found.statement, found.solutions) == ("7/a", "n < 10^5", (SOLUTION,))
    assert [(test.input, test.outputs) for test in found.tests] == [("1 2\n", ("5\n",))]
    assert (bare.name, bare.reason[:19]) == ("7/b", "it has no statement")


def test_a_bad_row_is_named_by_its_line(tmp_path):
    rows = [{"id": 1, "statement": "s", "tests": TESTS}, {"id": 2, "tests": TESTS}]
    with pytest.raises(InputError, match=r"p.jsonl:2: .*`statement`"):
        read_contests(write_rows(tmp_path / "p.jsonl", rows))


def test_the_api_is_asked_at_its_rate_and_again_after_a_refusal(codeforces):
    codeforces.refusals = [b'{"status": "FAILED", "comment": "Call limit exceeded"}']
    pauses = []
    catalogue = Catalogue(codeforces.url, pauses.append)
    assert pauses == [2, 2]

    def rating(name, url=""):
        return catalogue.join(Contest(id=name, statement="", tests=(), url=url)).rating

    assert rating("7/a") == rating("x", "https://codeforces.com/contest/7/problem/A") == 2400
    assert rating("7A", "https://judge.invalid/7A") is rating("8A") is rating("x") is None


def test_an_api_that_stays_down_is_reported(codeforces):
    codeforces.refusals = [b"<html>"] * 3
    with pytest.raises(InputError, match=r"status 503.*leave out --codeforces"):
        Catalogue(codeforces.url, lambda _: None)


def test_a_data_frames_rows_are_read(tmp_path):
    row = {"contestId": 7, "index": "A", "description": "s", "tests": TESTS}
    row |= {"rating": float("nan"), "date": "2024-01-02T10:00:00"}
    (found,) = read_contests(write_rows(tmp_path / "p.jsonl", [row]))
    assert (found.id, found.rating, found.date) == ("7A", None, datetime.date(2024, 1, 2))


@pytest.mark.parametrize(("given", "written"), [((30, 5000), (30, 5000)), ((8, 2000), (10, 4096))])
def test_a_task_has_at_least_the_limits_that_it_was_verified_with(cli, tmp_path, given, written):
    rows = [{"id": "a", "solutions": ["print(sum(int(n) ** 2 for n in input().split()))"]}]
    build(cli, tmp_path, rows, "--timeout", str(given[0]), "--memory", str(given[1]))
    settings, _ = read(tmp_path / "suite" / "a")
    assert (settings.timeout, settings.memory) == written


def test_problems_stay_apart_wherever_they_are_kept(tmp_path):
    files = {"README.md": "My solutions.", "data/lone/statement.md": "Lone"}
    for name, tests in (("general", "cases/"), ("valid_pairs", "")):
        home = f"data/{name}"
        files |= {f"{home}/statement.md": name, f"{home}/{name}.py": SOLUTION}
        files |= {f"{home}/{tests}1.in": "1", f"{home}/{tests}1.out": "1"}
    write_tree(tmp_path, files)
    first, lone, second = read_contests(tmp_path)
    assert [(c.statement, len(c.tests), c.solutions) for c in (first, second)] == [
        ("general", 1, (SOLUTION,)),
        ("valid_pairs", 1, (SOLUTION,)),
    ]
    assert (lone.name, lone.reason[:15]) == ("data/lone", "it has no tests")


def test_a_tables_text_cells_and_a_statements_sections_are_read(tmp_path):
    row = {"id": 1, "description": "Add.", "input_format": "Two numbers.", "note": None}
    row |= {"tests": json.dumps(TESTS), "solutions": json.dumps(["\ufeff" + SOLUTION])}
    row |= {"rating": ""}
    (found,) = read_contests(write_rows(tmp_path / "p.jsonl", [row]))
    assert found.statement == "Add.\n\nInput\n\nTwo numbers."
    assert (len(found.tests), found.solutions, found.rating) == (3, (SOLUTION,), None)
