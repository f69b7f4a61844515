import random
import re

from model_server import ModelServer


def passing(count):
    return "1" * count + "0" * (30 - count)


def drifts(cli, *arguments):
    (series,) = cli("show", "--trend", *arguments, "--json").json["trends"]
    return [point["drift"] for point in series["points"]]


def test_small_steps_add_up_to_drift_which_is_marked_once(cli, stored):
    for count in (28, 25, 22, 19):
        stored(passing(count))
    failed = cli("show", "--trend", "--fail-on-regression")
    assert (failed.status, failed.out.count("DRIFT down")) == (1, 1)
    stored(passing(19))
    assert cli("show", "--trend", "--fail-on-regression").status == 0
    stored(passing(30))
    assert drifts(cli) == [None, None, None, "down", None, "up"]
    assert drifts(cli, "--last", "3") == ["down", None, "up"]
    assert cli("show", "--trend", "--fail-on-regression").status == 0


def test_errors_subsets_and_changed_tasks_are_no_drift(cli, stored):
    stored("11")
    stored(passing(30))
    stored("e" * 20 + "1" * 10)
    stored("0" * 20 + "1" * 10, prompts=dict.fromkeys(range(20), "Harder."))
    stored(passing(10))
    assert drifts(cli) == [None, None, None, None, "down"]
    assert "suite version v1 -> changed" in cli("show", "--trend").out


def test_each_model_and_strategy_has_its_own_series(cli, stored):
    stored(passing(30), passing(5), conditions=[{}, {"model": "n"}])
    run = stored(passing(5), conditions=[{"strategy": "repair"}])
    assert len(cli("show", "--trend", "--json").json["trends"]) == 3
    assert drifts(cli, "--model", "n") == drifts(cli, "n") == drifts(cli, run) == [None]
    assert cli("show", "--trend", "--model", "absent").status == 2
    assert cli("show", "--trend", "--model", "n", "--model", "absent").status == 2
    assert cli("show", "--trend", "--metric", "absent").status == 2
    assert cli("show", "--model", "n").status == 2


def test_watching_nothing_does_not_pass(cli):
    assert cli("show", "--trend").status == 0
    assert cli("show", "--trend", "--fail-on-regression").status == 2


def test_an_older_run_does_not_stand_in_for_one_without_the_metric(cli, stored):
    watch = ("show", "last", "--trend", "--fail-on-regression")
    stored(["11"] * 3)
    fewer = stored("111")
    found = cli(*watch, "--metric", "pass@2")
    assert (found.status, f"Run {fewer} of m on s has no pass@2" in found.err) == (1, True)
    assert cli(*watch).status == 0
    stored("eee")
    assert cli(*watch).status == 1


def test_only_a_run_that_bypasses_the_cache_sees_the_model_change(cli, adding_suite):
    slip = 0

    def script(call):
        n = int(re.search(r"add_(\d)", call.prompt)[1])
        return f"```python\ndef add_{n}(x):\n    return x + {n + slip}\n```"

    with ModelServer(script) as server:
        run = ("run", *adding_suite, "--model", "openai/m", "--base-url", server.url)
        cli(*run)
        slip = 1
        cli(*run)
        blind = cli("show", "--trend", "--fail-on-regression")
        cli(*run, "--no-cache")
    assert (blind.status, "Use --no-cache" in blind.err) == (1, True)
    (series,) = cli("show", "--trend", "--json").json["trends"]
    found = [(point["cached"], point["drift"]) for point in series["points"]]
    assert found == [(False, None), (True, None), (False, "down")]


def test_a_steady_model_that_samples_seldom_seems_to_drift(cli, stored):
    draw = random.Random(0)
    chances = [draw.betavariate(0.5, 0.5) for _ in range(30)]
    for _ in range(40):
        stored([str(int(draw.random() < chance)) for chance in chances])
    assert sum(map(bool, drifts(cli, "--last", "40"))) <= 1
