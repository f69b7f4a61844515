"""Runs the commands and the Python that the manual shows, and follows its links."""

import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import tomli_w
from release.manual_inputs import FLASK, any_matches, make_inputs
from support import ROOT, shared_data, with_no_route_out, write_rows

from codetrial.core.folders import cache_folder

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
NOT_RUN = {
    r"^make (run|test)$": "CI is `make test`; `make run` is the local model's command in models.md",
    r"^git clone https:": "it needs the internet",
}
STAND_INS = {
    r"\b(BASELINE|7f3a9c)\b": "$FIRST_RUN",
    r"\b(CANDIDATE|21be04)\b": "$SECOND_RUN",
    r"\bHEAD\b": "10.0.0.1",
    r"\bNODE\b": "10.0.0.2",
    r"~/": "./",
    r"^pip install": "uv pip install --target installed",
    r"http://localhost:8000/v1": "$MODEL_SERVER",
    # The tests of local models download this smaller one anyway.
    r"SmolLM2-360M-Instruct": "SmolLM2-135M-Instruct",
    # These two would reach Codeforces and GitHub. tests/builders has a stand-in for the first.
    r" --codeforces": "",
    r"(?<=--predictions_path predictions\.jsonl)": " --source Flask-2.2.3.tar.gz",
}
SETTINGS = {
    r"": {"limit": 1, "model": "reference", "price": [1, 1], "workers": 1},
    r"codetrial serve": {"arena": {"price": [1, 1]}},
    r"codetrial check": {"check": {"mutants": 1, "examples": 5}},
    r"humaneval\+": {"variant": "mini"},
    r"run humaneval\+": {"tasks": ["HumanEval/26"]},
    r"local/": {"max_tokens": 4},
    r"run reliability.* --limit": {"tasks": ["basket-badge-port"]},
    r"run apps.* --limit": {"tasks": ["1604"]},
    r"run bigcodebench": {"tasks": ["BigCodeBench/13"]},
    r"run codeflow-repo": {"tasks": ["Basic__chinese-calendar__get_dates"]},
    r"(run|--suite) swebench": {"tasks": [FLASK], "source": "Flask-2.2.3.tar.gz"},
}
"""What codetrial.toml holds while a command that matches runs. It keeps the work small."""
SMALL_RAY = {
    "RAY_TMPDIR": "/mnt",
    "RAY_DEFAULT_OBJECT_STORE_MAX_MEMORY_BYTES": "100000000",
    "RAY_enable_metrics_collection": "0",
    "RAY_enable_worker_prestart": "0",
    "RAY_prestart_worker_first_driver": "0",
    "RAY_raylet_start_wait_time_s": "180",
}
LISTENS_OR_CALLS_OUT = r"codetrial serve|--cluster|^ray |--allow-network"
NEEDS_EARLIER_RUNS = r"_RUN\b|^codetrial audit|^curl"
THREE_HOSTS = 'ip link set lo up; for n in 1 2; do ip address add 10.0.0.$n/32 dev lo; done; "$@"'


def code_in(page, *languages):
    """The fenced blocks in these languages. An indented block has none."""
    parts = re.split(r"^```(\w*)\n", page.read_text(), flags=re.MULTILINE)
    for language, text in zip(["prose", *parts[1::2]], parts[::2], strict=True):
        if language in ("prose", ""):
            language, text = "", "".join(re.findall(r"^    (.*\n)", text, re.MULTILINE))
        if language in languages and text:
            yield language, text


def commands_in(page):
    for language, text in code_in(page, "sh", "console", ""):
        start = {"sh": r"(?=\S)", "console": r"\$ ", "": r"(?=codetrial )"}[language]
        for line in re.findall(rf"^{start}(.*)", re.sub(r"\\\n *", "", text), re.MULTILINE):
            yield re.sub(r"\s+# .*", "", line)


def python_in(page):
    return "\n".join(text for _, text in code_in(page, "python"))


def to_type(page):
    for command in commands_in(page):
        if not re.search("|".join(NOT_RUN), command):
            for pattern, stand_in in STAND_INS.items():
                command = re.sub(pattern, stand_in, command)
            yield command
    if source := python_in(page):
        yield "python example.py" + " input printed expected" * ("sys.argv" in source)


def settings_for(command):
    chosen = [settings for pattern, settings in SETTINGS.items() if re.search(pattern, command)]
    return tomli_w.dumps({name: value for settings in chosen for name, value in settings.items()})


@pytest.mark.parametrize("page", [p for p in PAGES if any(to_type(p))], ids=lambda page: page.name)
def test_its_examples_run(page, cli, tmp_path):
    shared_data()
    commands = list(to_type(page))
    make_inputs(commands)
    if source := python_in(page):
        Path("example.py").write_text(source)
    programs = [tmp_path / "bin", Path(sys.executable).parent, os.environ["PATH"]]
    variables = {
        "PATH": os.pathsep.join(map(str, programs)),
        "PYTHONPATH": os.pathsep.join(map(str, [ROOT / "tests", tmp_path / "installed"])),
        "CODETRIAL_CACHE": cache_folder(),
    }
    if any_matches(NEEDS_EARLIER_RUNS, commands):
        samples = write_rows(tmp_path / "earlier.jsonl", [{"task_id": 23, "completion": "    1"}])
        for name in ("FIRST_RUN", "SECOND_RUN"):
            variables[name] = cli("score", samples, "--suite=humaneval", "--json").json["run"]
    reader = [sys.executable, Path(__file__).with_name("reader.py")]
    if any_matches(LISTENS_OR_CALLS_OUT, commands):
        reader = [*with_no_route_out(THREE_HOSTS), *reader]
        (tmp_path / "home").mkdir(exist_ok=True)
        variables |= {"HOME": tmp_path / "home", **SMALL_RAY}
    typed = json.dumps([(command, settings_for(command)) for command in commands]).encode()
    status = subprocess.run(reader, input=typed, env=os.environ | variables, timeout=600).returncode
    assert status == 0, "the captured output ends with the command that failed"


def test_each_exception_is_still_needed():
    commands = [command for page in PAGES for command in commands_in(page)]
    patterns = [*NOT_RUN, *STAND_INS, *SETTINGS]
    assert [p for p in patterns if not any_matches(p, commands)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_its_links_lead_somewhere_and_its_toml_is_valid(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / (target or page.name)
        assert path.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)", path.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles], anchor
    for _, text in code_in(page, "toml"):
        tomllib.loads(text)
