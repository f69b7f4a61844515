import gzip
import json
import tarfile

import pytest
from repository_support import commit, finished_run, source_distribution
from support import read_rows, shared_data, write_rows

from codetrial.core.checks import Repository
from codetrial.core.errors import SandboxError
from codetrial.core.sources import Source
from codetrial.core.tasks import SuiteOptions
from codetrial.graders.repository.names import find_tests
from codetrial.graders.repository.rule import unsound
from codetrial.graders.repository.runs import Event
from codetrial.repositories.patch_text import read_patch
from codetrial.suites.swebench import load

RELEASES = {
    "marshmallow-code__marshmallow-1359": (
        "marshmallow-3.0.0.tar.gz",
        "fa2d8a4b61d09b0e161a14acc5ad8ab7aaaf1477f3dd52819ddd6c6c8275733a",
    ),
    "marshmallow-code__marshmallow-1343": (
        "marshmallow-2.20.0.tar.gz",
        "6f027308cddb25b74f8245b833a355e65b21b362f38773b40325ff9b5da6c959",
    ),
    "pallets__flask-4992": (
        "Flask-2.2.3.tar.gz",
        "7eb373984bf1c770023fce9db164ed0c3353cd0b53f130f4693da0ca756a2e6d",
    ),
    "pytest-dev__pytest-7432": (
        "pytest-6.0.0rc1.tar.gz",
        "c934e33079966229fd236ffae6a7a3c3415bd585693a646ba3adb62a2d695874",
    ),
}
MARSHMALLOW, OLD_MARSHMALLOW, FLASK, PYTEST = RELEASES
thorough = pytest.mark.thorough


def releases(folder, *instances):
    shared_data("swebench")
    folder.mkdir()
    for name in instances:
        (folder / RELEASES[name][0]).symlink_to(source_distribution(*RELEASES[name]))
    return folder


def instance(name):
    with gzip.open(shared_data("swebench/SWE-bench_Lite-dev.json.gz")) as file:
        return next(row for row in json.load(file) if row["instance_id"] == name)


def test_all_of_lite_loads_without_a_clone():
    shared_data("swebench")
    suite = load(SuiteOptions())
    assert (len(suite.tasks), len(suite.others)) == (300, 23)
    assert sum(not task.brief.source.image_only for task in suite.tasks) == 227
    assert all(read_patch(task.reference["changes.patch"]) for task in suite.tasks)
    tasks = {task.id: task for task in suite.tasks}
    assert tasks[FLASK].environment.image.endswith("eval.x86_64.pallets_1776_flask-4992:latest")
    assert tasks["django__django-15814"].steps[0].checks[0].arguments[-1] == "proxy_models.tests"
    assert "[100%]" not in tasks["pytest-dev__pytest-5227"].steps[0].checks[0].to_keep


@pytest.mark.parametrize(
    "name", [MARSHMALLOW, *(pytest.param(name, marks=thorough) for name in list(RELEASES)[1:])]
)
def test_the_gold_patch_resolves_an_instance_and_noop_fails_just_its_new_test(cli, tmp_path, name):
    source = releases(tmp_path / "source", name)
    models = ("--model", "reference", "--model", "noop")
    done = cli("run", "swebench", "--tasks", name, "--source", source, *models, "--out", "out")
    gold, noop = read_rows(tmp_path / "out")
    assert (done.status, gold["status"], noop["status"]) == (0, "pass", "fail"), (gold, noop)
    assert (len(noop["unfixed_tests"]), noop["broken_tests"]) == (1, [])
    stale = tmp_path / f"logs/run_evaluation/r/noop/{name}/report.json"
    stale.parent.mkdir(parents=True)
    stale.write_text(json.dumps({name: {"resolved": True}}))
    assert cli("swebench", "--run", "last", "--run_id", "r").status == 0
    assert not stale.exists()
    assert json.loads((tmp_path / "reference.r.json").read_text())["resolved_ids"] == [name]
    assert json.loads((tmp_path / "noop.r.json").read_text())["empty_patch_ids"] == [name]


@pytest.mark.parametrize(
    ("agent", "name", "kept", "broken"),
    [
        pytest.param("sweagent-gpt4", PYTEST, 70, 7, marks=thorough),
        pytest.param("autocoderover-run1", PYTEST, 76, 1, marks=thorough),
        ("sweagent-gpt4", FLASK, 18, 0),
        pytest.param("autocoderover-run1", FLASK, 18, 0, marks=thorough),
    ],
)
def test_real_agents_patches_get_their_published_verdicts(cli, tmp_path, agent, name, kept, broken):
    predictions = shared_data(f"swebench/{agent}.predictions.jsonl.gz")
    published = json.loads(shared_data(f"swebench/{agent}.report.json").read_text())
    source = releases(tmp_path / "source", name)
    done = cli("swebench", "-p", predictions, "-i", name, "--source", source, "--json")
    (summary,) = done.json["reports"].values()
    (path,) = tmp_path.glob(f"logs/run_evaluation/*/*/{name}/report.json")
    report = json.loads(path.read_text())[name]
    assert report["resolved"] == (name in published["resolved"])
    assert report["patch_successfully_applied"] == (name in published["applied"])
    assert [len(t) for t in report["tests_status"]["PASS_TO_PASS"].values()] == [kept, broken]
    assert (summary["unresolved_ids"], report["tampering"]) == ([name], [])


@pytest.mark.parametrize("way", ["from the host", pytest.param("from --source", marks=thorough)])
def test_the_source_comes_from_a_clone_at_the_base_commit(cli, tmp_path, hosts, way):
    with tarfile.open(source_distribution(*RELEASES[OLD_MARSHMALLOW])) as archive:
        archive.extractall(tmp_path, filter="data")
    clone = tmp_path / "marshmallow-2.20.0"
    row = instance(OLD_MARSHMALLOW) | {"base_commit": commit(clone, str(tmp_path))}
    commit(clone, "later", {"src/marshmallow/__init__.py": "broken("})
    flags = ["--source", clone]
    if way == "from the host":
        (hosts / "marshmallow-code").mkdir(parents=True)
        clone.rename(hosts / "marshmallow-code/marshmallow.git")
        flags = []
    done = cli("swebench", "-p", "gold", "-d", write_rows(tmp_path / "data", [row]), *flags)
    assert "Instances resolved: 1" in done.out, done.err


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("matplotlib__matplotlib-25332", "no recipe for matplotlib/matplotlib 3.7"),
        (FLASK, "Name a clone, or a folder"),
        (OLD_MARSHMALLOW, "not apply to the source"),
    ],
)
def test_an_instance_that_cannot_be_set_up_is_an_error(cli, tmp_path, own_cache, name, cause):
    shared_data("swebench")
    source = source_distribution(*RELEASES[MARSHMALLOW])
    flags = ("--source", source, "--sandbox", "landlock", "--out", "out")
    done = cli("run", "swebench", "--tasks", name, "--model", "reference", *flags)
    (row,) = read_rows(tmp_path / "out")
    assert (done.status, row["status"], cause in row["detail"]) == (3, "error", True), row


@pytest.mark.parametrize(("snapshot", "is_error"), [("a release", True), ("", False)])
def test_a_test_that_only_a_stand_in_may_lack_is_not_held_against_an_answer(snapshot, is_error):
    source = Source(snapshot=snapshot, commit="abc")
    check = Repository(source=source, to_fix=("t.py::new",), to_keep=("t.py::absent",))
    tests = {"t.py::new": Event(event="test", name="t.py::new", status="passed")}
    assert ("t.py::absent" in unsound(check, finished_run(tests))) == is_error


def test_an_instance_with_unreadable_lists_is_refused(cli, tmp_path):
    data = write_rows(tmp_path / "data", [instance(MARSHMALLOW) | {"FAIL_TO_PASS": "['a']"}])
    done = cli("suite", "export", "swebench", "--data", data)
    assert (done.status, f"{MARSHMALLOW}: \"['a']\" is no list" in done.err) == (2, True)


def test_names_from_a_log_find_the_tests_that_they_stand_for():
    ids = ["t.py::a[x y]", "t.py::a[x z]", "t.py::b[/tmp/here/f.py]", "t.py::c[Button.LEFT]"]
    names = ("t.py::a[x", "t.py::b[/there/f.py]", "t.py::c[1]", "t.py::a")
    check = Repository(
        source=Source(), to_fix=names, names_from_log=True, renames={"Button.LEFT": "1"}
    )
    found = find_tests(check, [Event(event="test", name=name) for name in ids])
    assert [[t.name for t in tests] for tests in found.values()] == [ids[:2], ids[2:3], ids[3:], []]


def test_verifying_asks_for_the_tasks_images_as_a_run_does(cli, monkeypatch):
    def refuse(level, workers):
        raise SandboxError(f"asked for {level}")

    shared_data("swebench")
    monkeypatch.setattr("codetrial.sandbox.container.engine", lambda: "podman")
    monkeypatch.setattr("codetrial.sandbox.container.interpreter_in", lambda image: "python")
    monkeypatch.setattr("codetrial.cli.suites.open_sandbox", refuse)
    assert "asked for container" in cli("suite", "verify", "swebench", "--limit", 1).err
