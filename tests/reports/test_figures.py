import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_runs import make_run
from msgspec.structs import replace
from support import write_rows

from codetrial.core.attempts import CheckResult, Grade, Patched
from codetrial.engine.evidence import Archive
from codetrial.engine.surveys import curve
from codetrial.engine.tallies import Count
from codetrial.reports import charts
from codetrial.reports.contents import Contents
from codetrial.reports.pages import templates
from codetrial.stats.reviewers import alpha, share_agreeing
from codetrial.store.store import Store


def boards(*runs):
    with Store() as store:
        return Contents([store.find_run(run) for run in runs], store).boards


def attempt_page(name, position):
    with Store() as store:
        run = store.find_run(name)
        shown = Archive(store).evidence(run, store.outcomes.at(run, position))
    return templates().get_template("attempt.html").render(attempt=shown, label="", standing=None)


def test_a_changed_prompt_is_no_task_in_any_figure():
    (board,) = boards(make_run({"m": ["PP", "PL", "FF", "TT"]}, variants=2))
    (entry,) = board.entries
    assert entry.score == entry.result.metrics["pass@1"]
    assert (entry.score.value, entry.curve[-1].all_pass.value) == (0.75, 0.5)
    assert [(s.kind, s.size) for s in charts.failure_shares(entry)] == [("fail", 0.25)]


def test_one_model_in_two_runs_is_two_rows_and_changed_tasks_are_not_paired():
    first, second = make_run({"m": ["F", "P"]}), make_run({"m": ["P", "P"]}, text="reworded")
    (board,) = boards(first, second, first)
    assert [entry.label for entry in board.entries] == [f"m ({second})", f"m ({first})"]
    assert board.behind(board.entries[1]) is None
    assert not board.same_tasks


def test_the_frontier_leaves_out_what_costs_more_for_less():
    (board,) = boards(make_run({"cheap": ["P", "F"], "dear": ["F", "F"], "best": ["P", "P"]}))
    plot = charts.cost_plot(board)
    marks = {each.entry.label: each.marks[0] for each in plot.series}
    assert [marks[name].label for name in ("cheap", "dear", "best")] == ["$0.001", "$0.01", "$0.10"]
    assert marks["dear"].x == 50
    assert plot.frontier == f"{marks['cheap'].x},50.00 {marks['best'].x},0.00"


def test_the_cost_plot_says_when_a_row_is_missing(cli, adding_suite):
    priced = make_run({"m": ["P"]}, suite="humaneval")
    cli("run", *adding_suite, "--model", "noop", "--limit", "1")
    assert "are left out" not in cli("report", priced, "-o", "-").out
    assert "an unknown amount, are left out" in cli("report", priced, "last", "-o", "-").out


@given(st.lists(st.lists(st.booleans(), min_size=1, max_size=6), min_size=1, max_size=4))
def test_the_curves_match_a_count_over_every_choice_of_samples(tasks):
    points = curve([Count(samples=len(task), passes=sum(task)) for task in tasks])
    assert [point.k for point in points] == list(range(1, min(map(len, tasks)) + 1))
    for point in points:
        for passes, estimate in ((any, point.any_passes), (all, point.all_pass)):
            draws = [[*map(passes, itertools.combinations(task, point.k))] for task in tasks]
            expected = sum(sum(each) / len(each) for each in draws) / len(tasks)
            assert estimate.value == pytest.approx(expected)


def test_a_long_curve_has_few_points_and_ends_at_the_last_sample():
    ks = [point.k for point in curve([Count(samples=250, passes=3)])]
    assert ks[9:] == [10, 15, 20, 30, 50, 70, 100, 150, 200, 250]


@given(st.lists(st.lists(st.integers(1, 5), max_size=4), max_size=8))
def test_alpha_is_one_less_the_ratio_of_observed_to_expected_disagreement(items):
    paired = [ratings for ratings in items if len(ratings) > 1]
    values = [value for ratings in paired for value in ratings]
    expected = [(a - b) ** 2 for a, b in itertools.permutations(values, 2)]
    if not any(expected):
        assert alpha(items) is None
        return
    observed = sum(
        (a - b) ** 2 / (len(ratings) - 1)
        for ratings in paired
        for a, b in itertools.permutations(ratings, 2)
    )
    assert alpha(items) == pytest.approx(
        1 - (observed / len(values)) / (sum(expected) / len(expected))
    )


def test_alpha_matches_krippendorffs_worked_example():
    items = list(zip([0, 1, 0, 0, 0, 0, 0, 0, 1, 0], [1, 1, 1, 0, 0, 1, 0, 0, 0, 0], strict=True))
    assert alpha(items) == pytest.approx(0.095, abs=0.001)
    assert share_agreeing(items) == 0.6


def test_chains_are_drawn_by_depth_and_by_turn(cli, tmp_path):
    steps = [("one", "1", "[]"), ("two", "one() + 1", '["one"]')]
    for task, count in (("short", 1), ("long", 2)):
        for number, (name, value, needs) in enumerate(steps[:count], 1):
            step = tmp_path / "chains" / task / f"step-{number}"
            step.mkdir(parents=True)
            (step.parent / "task.toml").write_text('kind = "chain"\n')
            (step / "prompt.md").write_text(f"Return {number}.")
            (step / "reference.py").write_text(f"def {name}():\n    return {value}\n")
            (step / "step.toml").write_text(
                f'name = "{name}"\nsignature = "def {name}()"\ndepends_on = {needs}\n'
                f'[[calls]]\narguments = ""\nreturns = "{number}"\n'
            )
    solution = "def one():\n    return 1\ndef two():\n    return 0\n"
    samples = [{"task_id": task, "solution": solution} for task in ("short", "long")]
    given = write_rows(tmp_path / "samples.jsonl", samples)
    run = cli("score", given, "--suite", "chains", "--json").json["run"]
    (board,) = boards(run)
    for plot in (charts.depth_plot(board), charts.turn_plot(board)):
        assert [(m.label, m.estimate.value) for m in plot.series[0].marks] == [("1", 1), ("2", 0)]
    page = cli("report", "--output", "-").out
    assert page[page.index("Chains by depth") :].count('<td class="number">1.00</td>') == 2
    both = ("--turns", "multi-turn", "--turns", "single-turn")
    cli("run", "chains", "--model", "noop", "--tasks", "short", *both)
    assert "`direct, single-turn`" in cli("report", "--format", "markdown").out
    page = cli("report", run, "last", "--output", "-").out
    assert page[page.index("Chains by depth") :].count('<td class="number">–</td>') >= 1
    assert "two: fail" in attempt_page(run, 1)


def test_looking_right_is_measured_on_the_same_tasks_as_being_right():
    (board,) = boards(make_run({"m": ["PL", "FL", "EP", "LL"]}, variants=1))
    (entry,) = board.entries
    assert entry.looks_right() == entry.result.metrics["examples_pass@1"]
    assert (entry.looks_right("even").value, entry.looks_right("odd").value) == (1, 0.5)


def test_one_suite_in_two_languages_is_told_apart(cli):
    python, go = make_run({"m": ["P"]}), make_run({"m": ["F"]}, language="go")
    (board,) = boards(python, go)
    assert [entry.label for entry in board.entries] == ["m in python", "m in go"]
    trends = cli("show", "--trend").out
    assert "sums: m\n" in trends and "sums in go: m\n" in trends


def test_an_attempts_page_says_that_a_patch_touched_the_tests():
    patched = Patched(applied=True, tampering=("it edits conftest.py",))
    checks = (CheckResult(name="tests", status="pass", patched=patched),)
    run = make_run({"m": ["P"]})
    with Store() as store:
        store.add_grade([1], "tests", Grade(status="pass", checks=checks), None)
    assert "Tampering: it edits conftest.py" in attempt_page(run, 0)


def test_the_terminals_breakdowns_have_pass_at_1_whichever_k_was_asked_for(cli):
    run = make_run({"small": ["PL", "FF"], "large": ["PP", "PL"]})

    def breakdowns():
        lines = cli("show", run).out.splitlines()
        return [line for line in lines if line.startswith(("even", "odd", "small", "large"))]

    usual = breakdowns()
    with Store() as store:
        found = store.find_run(run)
        store.update_plan(replace(found, plan=replace(found.plan, ks=(2,))))
    assert len(usual) == 6
    assert breakdowns() == usual


@pytest.mark.parametrize("value", ["theirs", ["theirs"], {"theirs": 1}, 7])
def test_a_samples_own_fields_are_not_shown_as_what_grading_found(
    cli, adding_suite, tmp_path, value
):
    own = dict.fromkeys(("details", "findings", "diff", "functions", "tampering", "ending"), value)
    row = {"task_id": "T/1", "completion": "    return x + 1"}
    samples = write_rows(tmp_path / "samples.jsonl", [row, row | own])
    assert cli("score", samples, "--suite", *adding_suite).status == 0
    _, plain, other = cli("show", "last", "T/1").out.split("=== ")
    assert other.partition("--- solution.py")[2] == plain.partition("--- solution.py")[2] != ""
    assert "theirs" not in other
    assert cli("show", "last", "T/1", "--json").json["attempts"][1].items() >= own.items()
