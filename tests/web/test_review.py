import json

import jsonschema
import pytest
from made_runs import make_run
from model_server import Answer as Reply
from model_server import ModelServer, in_turn
from msgspec.structs import replace
from starlette.testclient import TestClient

from codetrial.core.attempts import Answer, Attempt, Grade
from codetrial.store.store import Store
from codetrial.web import library
from codetrial.web.app import create_app


@pytest.fixture
def client():
    with TestClient(create_app(), base_url="http://localhost") as opened:
        yield opened


@pytest.fixture
def run():
    return make_run({"m": ["PP", "PF", "LL", "FF", "PP", "E?"]})


@pytest.fixture
def review(client, run):
    def send(position, reviewer, **opinion):
        address = f"/api/runs/{run}/attempts/{position}/reviews"
        return client.post(address, json={"reviewer": reviewer, **opinion})

    return send


def test_an_overruled_verdict_stands_beside_the_machines(client, review, run, cli):
    assert review(3, "Ann", verdict="pass", reason="The test is too strict.").status_code == 201
    assert client.get(f"/api/runs/{run}/attempts/3").json()["status"] == "fail"
    assert cli("show", run, "--json").result["metrics"]["pass@1"]["value"] == 0.5
    report = cli("report", run, "--format", "markdown").out
    assert "| `m` | 50.0% (" in report and "| 60.0% (" in report
    row = json.loads(cli("report", run, "--format", "jsonl").out.splitlines()[3])
    assert (row["passed"], row["reviewers_verdict"]) == (False, "pass")
    assert row["reviews"][0]["reason"] == "The test is too strict."


def test_each_reviewers_latest_verdict_counts_once(client, review, run):
    def standing():
        return client.get("/api/attempts?status=reviewed").json()["attempts"][0]["review"]

    review(3, "Ann", verdict="pass", reason="Fine.")
    review(3, " ann ", verdict="pass", reason="Truly.")
    assert standing() == "overruled"
    review(3, "Bo", verdict="fail")
    review(3, "Bo", comment="A comment withdraws nothing.")
    assert standing() == "disputed"
    review(3, "Ann", verdict="fail")
    assert standing() == "reviewed"
    assert len(client.get(f"/api/runs/{run}/attempts/3/reviews").json()["reviews"]) == 5


def test_a_review_joins_the_history(review, run, cli):
    review(0, "Ann", comment="Tidy.")
    audit = cli("audit")
    assert audit.status == 0
    assert f"{run}/0" in audit.out
    with Store() as store, store.database.transaction() as connection:
        connection.execute("UPDATE journal SET body = CAST(replace(body, 'Tidy', 'Poor') AS BLOB)")
    assert cli("audit").status == 1


def test_a_correction_is_graded_in_the_sandbox(review, tmp_path):
    def graded(source):
        filed = review(3, "Ann", correction={"solution.py": source}).json()
        return filed["review"]["correction_grade"]["status"]

    outside = tmp_path / "written"
    assert graded("def add(x):\r\n    return x + 1\r\n") == "pass"
    assert graded(f"open({str(outside)!r}, 'w')\n") == "fail"
    assert not outside.exists()


@pytest.mark.parametrize(
    ("position", "opinion", "status", "cause"),
    [
        (0, {}, 400, "the review is empty"),
        (0, {"comment": "x", "reviewer": " "}, 400, "Give your name"),
        (0, {"comment": "x", "reviewer": "A\u202en"}, 400, "printable"),
        (0, {"verdict": "fail", "reason": " "}, 400, "Give a reason"),
        (10, {"verdict": "fail"}, 400, "Give a reason"),
        (0, {"readability": 6}, 400, "readability"),
        (0, {"concerns": ["smell"]}, 400, "concerns"),
        (0, {"coment": "x"}, 400, "coment"),
        (0, {"comment": "x" * 10_001}, 400, "10000"),
        (0, {"correction": {"../other.py": ""}}, 400, "has no file '../other.py'"),
        (11, {"comment": "x"}, 400, "not graded yet"),
        (12, {"comment": "x"}, 404, "no attempt"),
        (10**30, {"comment": "x"}, 404, "no attempt"),
    ],
)
def test_a_bad_review_is_explained_and_not_kept(review, position, opinion, status, cause):
    answer = review(position, **{"reviewer": "Ann"} | opinion)
    assert (answer.status_code, cause in answer.json()["detail"]) == (status, True)
    with Store() as store:
        assert store.journal.count("review") == 0


def test_a_review_does_not_pass_to_the_answer_that_replaces_a_failed_request(client, review, run):
    review(10, "Ann", verdict="pass", reason="An outage.")
    with Store() as store:
        answer = store.put(Answer(trees=({"solution.py": "new"},)))
        number = store.add_attempt(run, Attempt(position=10, task=5, sample=0, answer=answer))
        store.add_grade([number], "tests", Grade(status="fail"), None)
    assert client.get("/api/attempts?status=reviewed").json()["total"] == 0


def test_the_queue_puts_first_what_most_needs_a_person(client, review):
    def waiting(reviewer):
        found = client.get("/api/queue", params={"reviewer": reviewer}).json()["attempts"]
        return [each["position"] for each in found]

    assert waiting("Ann") == [0, 4, 5, 2, 3, 6, 7, 1, 8, 9]
    review(9, "Ann", verdict="fail", reason="Luck.")
    review(8, "Ann", verdict="pass")
    review(8, "Bo", verdict="fail", reason="Luck.")
    for name in ("Ann", "Bo"):
        review(0, name, verdict="pass")
    assert waiting("ann") == waiting(" Ann ") == [4, 5, 2, 3, 6, 7, 1]
    assert waiting("Cy")[:3] == [8, 9, 4]


def test_what_was_skipped_is_not_offered_again(client, review, run):
    first = client.get(f"/review/next?after={run}/attempts/0").url
    assert (first.path, first.query) == (f"/runs/{run}/attempts/4", b"skipped=1")
    review(4, "Ann", verdict="fail")
    client.cookies["codetrial-name"] = "Ann"
    assert client.get(f"/review/next?after={run}/attempts/4&skipped=1").url.path.endswith("/5")
    assert client.get("/review/next?skipped=9").url.path == "/review"


def test_agreement_counts_only_attempts_that_two_have_rated(client, review):
    for position, verdict in ((0, "pass"), (3, "fail"), (1, "fail")):
        review(position, "Ann", verdict=verdict, reason="r", readability=3)
    for position, verdict in ((0, "pass"), (3, "fail"), (1, "pass"), (2, "pass")):
        review(position, "Bo", verdict=verdict, reason="r")
    found = client.get("/api/agreement").json()
    assert found["verdicts"] == pytest.approx({"attempts": 3, "share": 2 / 3, "alpha": 4 / 9})
    assert found["readability"] == {"attempts": 0, "share": None, "alpha": None}
    assert found["pairs"] == [{"reviewers": ["Ann", "Bo"], "attempts": 3, "same": 2}]
    assert (found["given"], found["upheld"]) == (7, 6)


def test_a_run_is_surveyed_again_only_when_it_changes(client, run, monkeypatch):
    surveyed, survey = [], library.Survey
    monkeypatch.setattr(library, "Survey", lambda *a: surveyed.append(a[0].id) or survey(*a))
    assert client.get("/api/attempts").json()["total"] == 12
    other = make_run({"m": ["P", "F"]})
    page = client.get("/api/attempts?offset=1&limit=2").json()
    assert [(each["run"], each["position"]) for each in page["attempts"]] == [(other, 1), (run, 0)]
    assert surveyed == [run, other]
    with Store() as store:
        store.add_grade([12], "tests", Grade(status="pass"), None)
    assert client.get("/api/attempts?status=unfinished").json()["total"] == 0
    assert surveyed == [run, other, run]


def test_answers_fit_the_openapi_description(client, review, run):
    review(0, "Ann", verdict="pass", readability=4)
    other = make_run({"m": ["PP", "PP"]})
    description = client.get("/openapi.json").json()
    ours = ("results", "review")
    gets = {p: m["get"] for p, m in description["paths"].items() if "get" in m}
    gets = {path: each for path, each in gets.items() if each.get("tags", [""])[0] in ours}
    assert len(gets) == 9
    for path, operation in gets.items():
        answer = client.get(path.format(run=run, position=0), params={"run": [run, other]})
        schema = operation["responses"]["200"]["content"]["application/json"]["schema"]
        assert answer.status_code == 200
        jsonschema.validate(answer.json(), schema | {"components": description["components"]})


@pytest.mark.parametrize("path", ["/", "/results", "/compare", "/review", "/review/next"])
def test_an_empty_store_has_every_page(client, path):
    assert client.get(path).status_code == 200


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/results?run=<b>", 404),
        ("/runs/last/attempts/x", 400),
        ("/compare?run=last&run=nothing", 404),
        ("/api/attempts?limit=0", 400),
        ("/api/compare?run=last", 400),
        ("/assets/%2e%2e/app.py", 404),
        ("/nowhere", 404),
    ],
)
def test_a_bad_address_is_explained(client, run, path, status):
    answer = client.get(path)
    assert answer.status_code == status
    assert "<b>" not in answer.text


def test_reviews_travel_with_an_exported_run(review, run, cli, monkeypatch, tmp_path):
    review(3, "Ann", verdict="pass", reason="Too strict.")
    before = cli("report", run, "--format", "jsonl").out
    assert cli("export", run, "--output", "runs.bundle").status == 0
    monkeypatch.setenv("CODETRIAL_HOME", str(tmp_path / "other"))
    assert cli("import", "runs.bundle").status == 0
    assert "Too strict." in before
    assert cli("report", run, "--format", "jsonl").out == before


def test_a_review_that_cannot_be_read_closes_no_page(client, review, run):
    stored = review(0, "Ann", comment="Tidy.").json()["review"]
    with Store() as store:
        for subject, record in ((run, stored), (f"{run}/1", [1]), (f"{run}/99", stored)):
            store.journal.append("review", subject, record)
    assert client.get("/review").text.count("Tidy.") == 1
    assert client.get("/results").status_code == 200


def test_a_conversation_is_given_once_and_in_order(client, cli, adding_suite):
    replies = [f"```python\ndef add_0(x):\n    return {value}\n```" for value in ("1", "x")]
    with ModelServer(in_turn(Reply(replies[0], reasoning="Hmm."), replies[1])) as model:
        asking = ("--model", "openai/m", "--base-url", model.url, "--system", "Be brief.")
        cli("run", *adding_suite, "--limit", "1", "--strategy", "self-audit", *asking)
    found = client.get("/api/runs/last/attempts/0").json()
    said = [(passage["role"], passage["text"]) for passage in found["conversation"]]
    assert said == [
        ("system", "Be brief."),
        ("prompt", model.calls[0].prompt),
        ("reasoning", "Hmm."),
        ("reply", replies[0]),
        ("prompt", model.calls[1].prompt),
        ("reply", replies[1]),
    ]
    assert found["status"] == "pass"


def test_the_download_is_the_report_that_the_command_writes(client, run, cli):
    assert client.get(f"/report.html?run={run}").text == cli("report", run, "-o", "-").out


def test_one_answer_waits_once_for_each_suite_whose_tests_it_met(client):
    with Store() as store:
        plan = store.find_run(make_run({"m": ["P"]})).plan
        suites = (plan.suites[0], replace(plan.suites[0], name="sums+"))
        run = store.add_run(replace(plan, suites=suites, samples=2, attempts=4), "namespace", "")
        answer = store.put(Answer(trees=({"solution.py": "same"},)))
        for position, status in enumerate(("pass", "pass", "fail", "fail")):
            suite, sample = divmod(position, 2)
            attempt = Attempt(position=position, suite=suite, task=0, sample=sample, answer=answer)
            store.add_grade([store.add_attempt(run.id, attempt)], "tests", Grade(status=status), "")

    def waiting():
        found = client.get(f"/api/queue?run={run.id}&reviewer=Ann").json()["attempts"]
        return [each["position"] for each in found]

    assert waiting() == [2, 0]
    opinion = {"reviewer": "Ann", "verdict": "pass"}
    assert client.post(f"/api/runs/{run.id}/attempts/0/reviews", json=opinion).status_code == 201
    assert waiting() == [2]
