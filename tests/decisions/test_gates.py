import pytest

from codetrial.core.attempts import Grade
from codetrial.core.folders import store_folder


@pytest.fixture
def gate(tmp_path):
    return lambda text: (tmp_path / "codetrial.toml").write_text(f"[gate]\n{text}\n")


def test_a_run_below_its_threshold_exits_1(cli, gate, adding_suite):
    gate('"pass@1" = { min = 0.8 }\ncost_usd = { max = 1 }')
    run = ("run", *adding_suite, "--limit", "2", "--model")
    failed = cli(*run, "noop", "--json")
    assert (failed.status, [g["state"] for g in failed.json["gates"]]) == (1, ["failed", "skipped"])
    assert "Gate failed: pass@1 min 0.8, in humaneval: noop: 0" in failed.err
    assert cli(*run, "noop", "--no-gate").status == 0
    passed = cli(*run, "reference")
    assert (passed.status, "passed" in passed.out) == (0, True)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ('"pass@1" = { min = 0.7 }', 0),
        ('"pass@1" = { min = 0.71 }', 1),
        ('"pass@1" = { min = 0.6, sure = true }', 1),
        ('"pass@1" = { max-drop = 0.1 }', 0),
        ('"pass@1" = { max_drop = 0.05 }', 1),
        ('"pass@1" = { max-drop = 0.1, sure = true }', 1),
        ('"pass@1" = [{ min = 1, suite = "other" }, { min = 0.5, suite = "s" }]', 0),
        ('"pass@1" = { min = 1, model = "m" }', 1),
        ("cost_usd = { max = 2, max-rise = 1 }", 0),
        ("cost_usd = { max = 1.9 }", 1),
        ("cost_usd = { max-rise = 0.9 }", 1),
        ("cost_per_solved_usd = { max = 0.28 }", 1),
        ("cost_per_solved_usd = { max-rise = 0.17 }", 0),
        ("tokens = { max = 149 }", 1),
        ("tasks = { min = 11 }", 1),
        ('"pas@1" = { min = 0 }', 1),
    ],
)
def test_thresholds_gate_a_comparison(cli, gate, stored, text, status):
    runs = stored("1111111100", cost=0.1), stored("1111111000", cost=0.2)
    gate(text)
    assert cli("compare", *runs).status == status
    assert cli("compare", *runs, "--no-gate").status == 0


def test_a_cost_that_is_not_known_does_not_pass(cli, gate, stored):
    gate("cost_usd = { max = 100 }")
    found = cli("compare", stored("1"), stored("1"))
    assert (found.status, "the price is unknown" in found.err) == (1, True)


def test_a_cost_that_is_known_for_only_some_tasks_does_not_pass(cli, gate, stored):
    gate("cost_usd = { max-rise = 100 }")
    found = cli("compare", stored("11", cost=0.1), stored("11", cost={0: 0.1}))
    assert (found.status, "the price is unknown" in found.err) == (1, True)


def test_a_misspelt_table_is_not_taken_for_no_gates(cli, stored, tmp_path):
    (tmp_path / "codetrial.toml").write_text('[gates]\n"pass@1" = { min = 0.8 }')
    found = cli("compare", stored("1"), stored("0"))
    assert (found.status, "`gates`" in found.err) == (2, True)


@pytest.mark.parametrize("rule", ["min", "max-drop"])
@pytest.mark.parametrize(
    ("scope", "state"),
    [
        ('suite = "HumanEval+"', "failed"),
        ('suite = "humanevl+"', "failed"),
        ('suite = "./suites/team_a/"', "failed"),
        ('model = "gpt-4o"', "failed"),
        ('suite = "humaneval"', "skipped"),
        ('suite = "humaneval+2"', "skipped"),
        ('suite = "team-b"', "skipped"),
        ('model = "openai/gpt-4"', "skipped"),
        ('model = "ollama/gpt-4o"', "skipped"),
    ],
)
def test_a_slip_in_a_name_fails_and_another_runs_name_is_skipped(
    cli, gate, stored, rule, scope, state
):
    run = stored({"humaneval+": "1", "team-a": "1"}, conditions=[{"model": "openai/gpt-4o"}])
    gate(f'"pass@1" = {{ {rule} = 0.5, {scope} }}')
    assert [each["state"] for each in cli("compare", run, run, "--json").json["gates"]] == [state]


@pytest.mark.parametrize("mark", ["e", "-"])
def test_part_of_a_result_is_not_gated(cli, gate, stored, mark):
    whole, part = stored({"a": "11", "b": "11"}), stored({"a": "11", "b": f"1{mark}"})
    gate('"pass@1" = { min = 0.8 }')
    found = cli("compare", whole, part, "--json")
    assert (found.status, found.json["gates"], f"--resume {part}" in found.err) == (3, [], True)
    gate('"pass@1" = { min = 0.8, suite = "a" }')
    assert cli("compare", whole, part).status == 0


def test_a_drop_that_the_baseline_cannot_show_does_not_pass(cli, gate, stored):
    gate('"pass@1" = { max-drop = 0.1 }')
    found = cli("compare", stored({"a": "11", "b": "ee"}), stored({"a": "11", "b": "00"}))
    assert (found.status, "in b: m: no task is graded in both" in found.err) == (1, True)


def test_a_model_that_the_baseline_lacks_is_held_to_the_threshold(cli, gate, stored):
    old = stored("1", "1", conditions=[{"model": name} for name in "xy"])
    new = stored("1", "0", conditions=[{"model": name} for name in "xz"])
    gate('"pass@1" = { min = 0.8 }')
    found = cli("compare", old, new)
    assert (found.status, "in s: z: 0" in found.err) == (1, True)
    assert f"{old}:1 is like no candidate" in found.out


def test_a_limit_in_points_on_a_graders_rate_does_not_pass(cli, gate, stored):
    def graded(secure):
        return stored("11", grades=lambda _: {"security": Grade(scores={"secure": secure})})

    gate("secure = { max-drop = 5 }")
    found = cli("compare", graded(1), graded(0))
    assert (found.status, "one point is 0.01" in found.err) == (1, True)


def test_a_k_that_was_not_measured_is_explained(cli, gate, stored):
    run = stored(["1101"])
    gate('"pass^2" = { min = 0.1 }')
    assert "It needs -k 2" in cli("compare", run, run).err


def test_each_condition_and_suite_is_held_to_the_threshold(cli, gate, stored):
    good, bad = {"a": "11", "b": "11"}, {"a": "11", "b": "10"}
    run = stored(good, good, bad, conditions=[{"model": name} for name in "xyz"])
    gate('"pass@1" = { min = 1 }')
    rulings = cli("compare", run, "--json").json["gates"]
    assert [(each["subject"], each["state"]) for each in rulings] == [
        ("a: y", "passed"), ("b: y", "passed"), ("a: z", "passed"), ("b: z", "failed"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('"pass@1" = 0.8', "which way"),
        ('"pass@1" = []', "which way"),
        ('"pass@1" = { mim = 0.8 }', "Did you mean `min`"),
        ('"pass@1" = { min = 80 }', "80% is 0.8"),
        ('"pass@1" = { max-drop = 1 }', "one point is 0.01"),
        ('"pass@1" = { min = "high" }', "Expected"),
        ("cost_usd = { max = nan }", "out of range"),
        ("cost_usd = { sure = true }", "sets no limit"),
    ],
)
def test_a_bad_gate_is_refused_before_the_run(cli, gate, adding_suite, text, cause):
    gate(text)
    found = cli("run", *adding_suite, "--model", "noop")
    assert (found.status, cause in found.err, "codetrial.toml" in found.err) == (2, True, True)
    assert not store_folder().exists()
