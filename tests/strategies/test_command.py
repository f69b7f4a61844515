"""`--strategy command`: an outside agent, and all that it may and may not reach."""

import shutil
import socket
import subprocess
import sys

import pytest
import repository_support as project
from containers import container_settings
from hypothesis import given
from hypothesis import strategies as st
from support import read_rows, require

from codetrial.core.environments import Environment
from codetrial.core.errors import SandboxError
from codetrial.core.limits import Limits
from codetrial.core.sources import Source
from codetrial.core.tasks import Brief
from codetrial.graders.proof import open_sandbox
from codetrial.strategies.agents.installation import resolve
from codetrial.strategies.shell import Command
from codetrial.strategies.workspace import Workspace

SOLVE = "printf 'def double(n):\\n    return 2 * n\\n' > solution.py"
FIX = f"sed -i 's/a - b/a + b/' {project.CODE}"
KEY = "sk-test-0123456789abcdef"
PROBE = """\
import os, socket, sys, urllib.request

def can(name, action):
    try:
        action()
    except OSError:
        return
    print("can", name)

body = b'{"model": "m", "prompt": ""}'
can("ask", lambda: urllib.request.urlopen(sys.argv[1] + "/v1/completions", body))
can("unix", lambda: socket.socket(socket.AF_UNIX).connect("\\0" + sys.argv[1]))
for path in sys.argv[2:]:
    can(os.path.basename(path), lambda: open(path).close())
print("variables", [name for name in sorted(os.environ) if name.startswith("MY_")])
"""


@pytest.fixture
def outside(cli, write_task, tmp_path):
    def go(line, *flags, suite="suite"):
        write_task()
        done = cli("run", suite, "--strategy=command", "--command", line, "--out=out", *flags)
        assert done.status == 0, done.err
        return read_rows(tmp_path / "out")[0]

    return go


@pytest.fixture
def unix_service(server):
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"\0{server.url}")
        listener.listen()
        yield


@pytest.mark.parametrize(
    "level", ["namespace", "landlock", pytest.param("container", marks=pytest.mark.thorough)]
)
@pytest.mark.usefixtures("unix_service")
def test_it_reaches_only_what_is_granted(outside, cli, server, tmp_path, monkeypatch, level):
    for name, value in (container_settings() if level == "container" else {}).items():
        monkeypatch.setenv(name, value)
    try:
        open_sandbox(level, 1).close()
    except SandboxError as error:
        pytest.skip(str(error))
    monkeypatch.setenv("MY_KEY", KEY)
    monkeypatch.setenv("MY_OTHER", "1")
    project.write_tree(tmp_path, {"notes": "", "tools/settings": ""})
    names = ("notes", "tools/settings", "suite/double/test_hidden.py", "store/store.sqlite")
    paths = " ".join(str(tmp_path / name) for name in names)
    line = f"{SOLVE}; python - {server.url} {paths} <<'END'\n{PROBE}END"

    def seen(*flags):
        assert outside(line, "--sandbox", level, "--workers=1", *flags)["status"] == "pass"
        shown = cli("show", "last", "double").out
        return shown.partition("--- Output\n")[2].partition("\n--- Diff")[0].splitlines()

    assert seen() == ["variables []"]
    granted = seen(
        "--allow-env", "MY_KEY", "--allow-network", *["--allow-read=tools"] * (level != "container")
    )
    # A container's loopback is its own, and its /tmp is its scratch space.
    reached = [] if level == "container" else ["can ask", "can settings"]
    assert granted == [*reached, "variables ['MY_KEY']"]


def test_grading_has_no_grant(outside, server, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    port = server.url.rpartition(":")[2]
    code = (
        "import os, socket\ndef double(n):\n"
        f"    closed = socket.socket().connect_ex(('127.0.0.1', {port}))\n"
        "    return 2 * n if closed and 'MY_KEY' not in os.environ else 0\n"
    )
    line = f"cat > solution.py <<'END'\n{code}END"
    flags = ("--allow-network", "--allow-env=MY_KEY")
    assert outside(line, *flags)["status"] == "pass"


def test_a_granted_value_is_never_stored(outside, cli, tmp_path, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    line = f'{FIX}; echo "$MY_KEY" | tee key.txt "x$MY_KEY"; echo "$MY_KEY" | fold -w 20'
    row = outside(line, "--allow-env=MY_KEY", suite=project.write_task(tmp_path / "task"))
    shown = cli("show", "last", "task").out
    assert (row["status"], "+[MY_KEY hidden]" in shown, KEY[:20] in shown) == ("pass", True, False)
    assert not [file for file in tmp_path.glob("store/*.*") if KEY.encode() in file.read_bytes()]


def test_its_installation_is_found_and_its_neighbours_are_not(outside, cli, tmp_path):
    venv = tmp_path / "tools"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    site = next(venv.glob("lib/*/site-packages"))
    # The task's own `packaging` must not take the place of the agent's.
    (site / "packaging.py").write_text(f"LINE = {SOLVE!r}")
    project.write_tree(site, {"codetrial/suites/answer": "private"})
    closed = f"{venv}/notes {site}/codetrial/suites/answer"
    source = f"import os, sys, packaging\nos.system(packaging.LINE + '; cat {closed}')\n"
    script = f"#!{venv}/bin/python\n{source}print(sys.argv[1] == sys.stdin.read())\n"
    project.write_tree(venv, {"bin/my-agent": script, "notes": "private"})
    (venv / "bin/my-agent").chmod(0o755)
    row = outside('A=1 tools/bin/my-agent "$CODETRIAL_PROMPT"')
    shown = cli("show", "last", "double").out
    assert (row["status"], row["model"], row["cost_usd"]) == ("pass", "my-agent", None)
    assert ("True" in shown, "private" in shown) == (True, False)


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("true", "no_code"),
        ("echo No key.; exit 1", "crash"),
        (f"{SOLVE}; exit 1", "pass"),
        ("rm solution.py; ln -s /dev/zero solution.py", "no_code"),
        ("rm solution.py; mkfifo solution.py", "no_code"),
        ("truncate -s 17M solution.py", "output_limit"),
        ("printf '\\377' > solution.py", "compile_error"),
        ('rm -r "$PWD"', "no_code"),
        ("echo '{' >&3; kill -9 $PPID", "crash"),
    ],
)
def test_whatever_it_leaves_is_no_error(outside, line, status):
    assert outside(line)["status"] == status


@pytest.mark.parametrize(
    ("line", "status"),
    [
        (f"{FIX}; git commit -qam Fix; mkfifo pipe; ln -s /nowhere link; touch $'\\377'", "pass"),
        (f"{FIX}; mkdir -p a/b; touch a/b/c; chmod 000 a/b/c a/b a", "pass"),
        ("rm -r src; ln -s /usr/lib src", "fail"),
        (f"{FIX}; truncate -s 17M big", "output_limit"),
        ('rm -r "$PWD"', "crash"),
    ],
)
def test_whatever_it_leaves_of_a_repository_is_no_error(outside, tmp_path, line, status):
    assert outside(line, suite=project.write_task(tmp_path / "task"))["status"] == status


def test_git_knows_a_file_that_the_project_holds_but_ignores(outside, tmp_path):
    require(shutil.which("git"), "needs git")
    task = project.write_tree(project.write_task(tmp_path / "task"), {"source/.gitignore": "src\n"})
    assert outside(f"git clean -fdxq; {FIX}", suite=task)["status"] == "pass"


def test_it_is_stopped_at_the_time_limit(outside):
    assert outside("sleep 30", "--max-seconds=0.5")["status"] == "timeout"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ((), "needs the agent's command line"),
        (("--command=no-such-agent",), "no program here"),
        (("--command=true", "--allow-env=MY_UNSET"), "not set"),
        (("--command=true", f"--allow-env=MY_KEY={KEY}"), "no values"),
        ((f"--command=true {KEY}",), "holds the value of MY_KEY"),
        (("--command=true", "--allow-read=."), "must stay closed"),
        (("--command=true", "--allow-read=suite/double"), "must stay closed"),
        (("--command=true", "--budget=1"), "cannot limit"),
    ],
)
def test_what_is_wrong_or_unsafe_is_refused(cli, write_task, monkeypatch, flags, message):
    monkeypatch.setenv("MY_KEY", KEY)
    write_task()
    done = cli("run", "suite", "--strategy=command", *flags)
    assert (done.status, message in done.err, KEY in done.err) == (2, True, False)


def test_a_suite_that_is_named_from_the_home_folder_stays_closed(
    cli, write_task, monkeypatch, tmp_path
):
    monkeypatch.setenv("HOME", str(tmp_path))
    write_task()
    done = cli("run", "~/suite", "--strategy=command", "--command=true", "--allow-read=suite")
    assert (done.status, "must stay closed" in done.err) == (2, True)


def test_a_file_of_settings_grants_nothing(cli, tmp_path):
    (tmp_path / "codetrial.toml").write_text("allow-network = true\n")
    assert "cannot grant" in cli("run", "--strategy=command", "--command=true").err


def test_an_imported_run_starts_no_command(outside, cli, tmp_path, monkeypatch):
    outside("true")
    assert cli("export", "last", "--output", "bundle").status == 0
    monkeypatch.setenv("CODETRIAL_HOME", str(tmp_path / "other"))
    assert cli("import", "bundle").status == 0
    done = cli("run", "--resume", "last")
    assert (done.status, "cannot be resumed" in done.err) == (2, True)


def test_each_turn_starts_from_the_one_before(outside, write_task):
    step = {"prompt.md": "Add `half(n)`.", "reference.py": "def half(n):\n    return n / 2\n"}
    step["test_hidden.py"] = "from solution import half\n\ndef test_4():\n    assert half(4) == 2\n"
    write_task({f"step-2/{name}": text for name, text in step.items()})
    second = "echo 'def half(n): return n / 2' >> solution.py"
    assert outside(f"if grep -q half; then {second}; else {SOLVE}; fi")["status"] == "pass"


@given(st.text(alphabet="qz =$#-;&|<>()'\"\\\n\t"))
def test_a_line_that_starts_no_installed_program_stays_as_it_is(line):
    resolved = resolve(line, must_exist=False)
    assert (resolved.line, resolved.paths) == (line, [])


@pytest.mark.thorough
def test_the_history_of_an_images_own_clone_is_covered(tmp_path, monkeypatch):
    settings, image = container_settings(), "localhost/codetrial-test-clone:1"
    for name, value in (settings | {"CODETRIAL_CACHE": str(tmp_path / "cache")}).items():
        monkeypatch.setenv(name, value)
    recipe = f"FROM {settings['CODETRIAL_IMAGE']}\nCOPY clone /testbed\n"
    files = {"Containerfile": recipe, "clone/a.py": "old\n", "clone/.git/later": "the fix\n"}
    context = project.write_tree(tmp_path / "image", files)
    build = [*settings["CODETRIAL_ENGINE"].split(), "build", "-q", "--pull=never", "-t", image]
    subprocess.run([*build, context], check=True, capture_output=True)
    brief = Brief(prompt="", source=Source(image_folder="/testbed"))
    with open_sandbox("container", 1) as sandbox:
        within = sandbox.within(Environment(image=image))
        workspace = Workspace(brief, within, Limits(), lambda key, run: run())
        line = "cat /testbed/a.py /testbed/.git/* .git/* 2>/dev/null; echo new > a.py"
        assert workspace.run(Command(line=line, seconds=60)).output == "old\n"
    assert "-old\n+new\n" in workspace.answer().tree["changes.patch"]
