import pytest
from support import write_rows

from codetrial.core.attempts import Grade
from codetrial.core.chat import Settings

GOOD, BAD = "1" * 18 + "00", "0" * 10 + "1" * 9 + "0"


def test_two_scored_files_are_paired_by_task(cli, adding_suite, tmp_path):
    def score(right):
        rows = [
            {"task_id": f"T/{n}", "completion": f"    return x + {n if n in right else 9}\n"}
            for n in range(5)
        ]
        samples = write_rows(tmp_path / "samples.jsonl", rows)
        return cli("score", samples, "--suite", *adding_suite, "--json").json["run"]

    found = cli("compare", score({0, 1, 2}), score({2, 3}), "--fail-on-regression", "--json")
    assert (found.status, found.json["p_value"]) == (0, 1.0)
    assert (found.json["fixed"], found.json["regressed"]) == (["T/3"], ["T/0", "T/1"])
    assert found.json["difference"]["value"] == pytest.approx(-1 / 5)
    assert "cost_usd" not in found.json["metrics"]


def test_only_a_significant_drop_fails_the_gate(cli, stored):
    good, bad, nearly = stored(GOOD), stored(BAD), stored("0" + GOOD[1:])
    failed = cli("compare", good, bad, "--fail-on-regression")
    assert failed.status == 1
    assert "Worse: pass@1 differs by -45.0" in failed.out and "p = 0.012" in failed.out
    assert "45.0 points below" in failed.err
    assert cli("compare", good, bad).status == 0
    assert cli("compare", bad, good, "--fail-on-regression").status == 0
    unclear = cli("compare", good, nearly, "--fail-on-regression")
    assert unclear.status == 0
    assert "No clear difference" in unclear.out and "can detect a difference of" in unclear.out


def test_a_run_does_not_differ_from_itself(cli, stored):
    found = cli("compare", stored(GOOD), "last", "--json").json
    assert (found["difference"]["value"], found["p_value"], found["differences"]) == (0, 1, [])
    assert found["difference"]["low"] < 0 < found["difference"]["high"]


def test_errors_and_ungraded_attempts_count_against_nobody(cli, stored):
    found = cli(
        "compare",
        stored(["11"] * 12),
        stored(["ee"] * 7 + ["--", "1e", "e1", "1-", "11"]),
        "--fail-on-regression",
        "--json",
    )
    assert (found.status, found.json["tasks"], found.json["regressed"]) == (0, 4, [])
    assert found.json["difference"]["value"] == 0
    assert "4 graded in both" in found.json["notes"][0]
    assert "16 of the candidate's attempts ended in an error" in found.json["notes"][1]


def test_changed_prompts_are_no_tasks(cli, stored):
    origins = dict.fromkeys(range(2, 20), 0)
    runs = stored("1" * 20, origins=origins), stored("11" + "0" * 18, origins=origins)
    found = cli("compare", *runs, "--json").json
    assert (found["tasks"], found["regressed"], found["notes"]) == (2, [], [])


def test_the_task_is_the_unit_however_many_samples_it_has(cli, stored):
    found = cli("compare", stored(["1" * 50, "1", "10"]), stored(["0" * 50, "1", "11"]), "--json")
    assert found.json["difference"]["value"] == pytest.approx(-0.5 / 3)
    assert found.json["p_value"] > 0.5
    assert found.json["moves"] == {"s/0": [1, 0], "s/2": [0.5, 1]}


def test_every_dimension_and_the_cost_are_compared(cli, stored):
    def grades(secure, ratio):
        return lambda task: {
            "security": Grade(scores={"secure": secure}, measures={"findings": task + 1 - secure}),
            "efficiency": Grade(measures={"time_ratio": ratio} if task else {}),
            "robustness": Grade(scores={"input_robust": secure}),
        }

    old = stored("1" * 10, cost=0.01, grades=grades(1, 2))
    new = stored("1" * 10, cost=0.03, grades=grades(0, 6))
    found = cli("compare", old, new, "--json").json
    values = {name: each["difference"]["value"] for name, each in found["metrics"].items()}
    assert values == pytest.approx(
        {
            "pass@1": 0, "secure": -1, "findings": 1, "time_ratio": 4, "input_robust_pass@1": -1,
            "cost_usd": 0.2, "tokens": 0, "latency_seconds": 0,
        }
    )  # fmt: skip
    shown = cli("show", new, "--json").result
    for name, each in shown["metrics"].items():
        if "drop" not in name:
            assert found["metrics"][name]["candidate"] == pytest.approx(each["value"])
    assert found["candidate"]["cost_per_solved_usd"] == pytest.approx(shown["cost_per_solved_usd"])
    assert "on 9 tasks" in cli("compare", old, new).out
    assert cli("compare", old, new, "--fail-on-regression").status == 0
    assert cli("compare", old, new, "--fail-on-regression", "--metric", "secure").status == 1
    assert cli("compare", old, new, "--metric", "findings").status == 2


def test_an_unknown_price_is_not_zero(cli, stored):
    found = cli("compare", stored("11", cost=0.5), stored("11"), "--json").json
    assert (found["baseline"]["cost_usd"], found["candidate"]["cost_usd"]) == (1, None)
    assert "cost_usd" not in found["metrics"]


@pytest.mark.parametrize(
    ("verdicts", "cost", "cell"), [("00", 0.5, "none solved"), ("11", None, "unknown")]
)
def test_solving_nothing_is_not_an_unknown_price(cli, stored, verdicts, cost, cell):
    out = cli("compare", stored("11", cost=0.5), stored(verdicts, cost=cost)).out
    (row,) = (line for line in out.splitlines() if line.startswith("cost_per_solved_usd"))
    assert row.split(maxsplit=2)[1:] == ["$0.50", cell]


def test_it_says_what_else_differs_and_shows_the_diffs(cli, stored):
    old = stored("111", conditions=[{"prompts": {"direct": "$task\nBe brief."}}])
    changed = {"prompts": {"direct": "$task\nBe \x1b[2Jexact."}, "settings": Settings(top_p=0.5)}
    new = stored("1111", conditions=[changed], prompts={1: "Subtract."})
    found = cli("compare", old, new, "--diff", "--json").json
    names = {each["name"] for each in found["differences"]}
    assert names == {"top_p", "prompt_version", "suite_version"}
    assert found["changed_tasks"] == ["s/1"]
    shown = cli("compare", old, new, "--diff").out
    for text in ("-Be brief.\n+Be \\x1b[2Jexact.", "+s/3", "s/1: steps/1/brief/prompt", "+Subtr"):
        assert text in shown
    assert "Be brief" not in cli("compare", old, new).out


def test_more_runs_are_corrected_for(cli, stored):
    runs = stored("1" * 20), stored("0" * 6 + "1" * 14), stored("1" * 20)
    alone = cli("compare", *runs[:2], "--fail-on-regression", "--json")
    among = cli("compare", *runs, "--fail-on-regression", "--json")
    assert (alone.status, among.status) == (1, 0)
    assert among.json["p_value"] == pytest.approx(2 * alone.json["p_value"])
    assert among.json["difference"]["low"] < alone.json["difference"]["low"]
    assert [each["candidate"]["run"] for each in among.json["comparisons"]] == list(runs[1:])
    assert "corrected for 2 comparisons" in cli("compare", *runs).out


def test_conditions_are_matched_by_what_tells_them_apart(cli, stored):
    old = stored(GOOD, BAD, conditions=[{}, {"strategy": "repair"}])
    ways = [{"model": "n", "strategy": each} for each in ("repair", "explicit", "direct")]
    new = stored(BAD, BAD, BAD, conditions=ways)

    def pairs(*names):
        found = cli("compare", *names, "--json").json["comparisons"]
        return [(c["baseline"]["name"], c["candidate"]["name"], c["verdict"]) for c in found]

    assert pairs(old, new) == [
        (f"{old}:1", f"{new}:0", "no clear difference"),
        (f"{old}:0", f"{new}:2", "worse"),
    ]
    assert f"{new}:1 is like no condition" in cli("compare", old, new).out
    assert cli("compare", old, new, "--fail-on-regression").status == 1
    assert pairs(old) == [(f"{old}:0", f"{old}:1", "worse")]
    assert len(pairs(f"{old}:0", f"{new}:n")) == 3
    assert f"{old}:1 (repair)" in cli("compare", old, f"{new}:1").err


def test_a_gain_in_one_suite_does_not_hide_a_drop_in_another(cli, stored):
    old, new = stored({"a": GOOD, "b": BAD, "c": "1"}), stored({"b": GOOD, "a": BAD})
    found = cli("compare", old, new, "--fail-on-regression", "--json")
    assert (found.status, found.json["tasks"], found.json["difference"]["value"]) == (1, 40, 0)
    verdicts = {tuple(each["suites"]): each["verdict"] for each in found.json["comparisons"]}
    assert verdicts == {("b", "a"): "no clear difference", ("b",): "better", ("a",): "worse"}
    assert f"c in {old} is left out" in found.json["notes"][0]


def test_suites_with_one_name_are_not_mixed_up(cli, stored):
    run = stored({"a": BAD, "a again": GOOD})
    found = cli("compare", run, run, "--fail-on-regression", "--json")
    assert (found.status, [c["moves"] for c in found.json["comparisons"]]) == (0, [{}, {}, {}])
    assert "conditions, paired" not in cli("show", run).out


def test_a_suite_or_model_without_one_verdict_is_not_cleared_of_a_regression(cli, stored):
    models = [{"model": name} for name in "xy"]
    for old, new in [
        (stored({"a": "11", "b": "11"}), stored({"a": "11", "b": "e-"})),
        (stored("11", "11", conditions=models), stored("11", "ee", conditions=models)),
    ]:
        found = cli("compare", old, new, "--fail-on-regression")
        assert (found.status, "cannot be ruled out" in found.err) == (3, True)
        assert cli("compare", old, new).status == 0


def test_totals_of_unequal_numbers_of_attempts_say_so(cli, stored):
    found = cli("compare", stored(["11"] * 2, cost=0.1), stored(["1e"] * 2, cost=0.1))
    assert "of 4 attempts in the baseline, against 2" in found.out


def test_what_cannot_be_compared_is_refused(cli, stored):
    run = stored("11")
    for arguments, cause in [
        ((run,), "one condition"),
        ((run, "zzz"), "there is no run"),
        ((run, f"{run}:3"), "has no condition"),
        ((run, stored({"other": "11"})), "s/0 of s, and the second such as other/0 of other"),
        ((run, stored("ee"), "--fail-on-regression"), "no graded task in common"),
        ((run, run, "--metric", "pass@5"), "fewer than 5 graded samples"),
        ((run, run, "--metric", "absent"), "share no rate"),
    ]:
        found = cli("compare", *arguments)
        assert (found.status, cause in found.err) == (2, True), found.err
