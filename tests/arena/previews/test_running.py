"""Previews without a browser: the interpreter, their lives and limits, and the proxy."""

import httpx2 as httpx
import pytest
from support import require, wait_until
from websockets.sync.client import connect

from codetrial.arena.previews.finding import find_program
from codetrial.arena.previews.manager import Previews, TooManyPreviews
from codetrial.arena.previews.programs import Program
from codetrial.arena.previews.servers import slowness
from codetrial.arena.previews.settings import Settings
from codetrial.graders.proof import open_sandbox
from codetrial.languages import toolchains

PAGE = find_program("```html\n<p>Hello</p>\n```")
STILL = "import pygame\npygame.display.set_mode((8, 8))\npygame.display.flip()\n"
GAME = find_program(f"```python\nprint('began')\n{STILL}pygame.time.wait(600_000)\n```")


def fetch(address, method="GET", **options):
    return httpx.request(method, address, trust_env=False, verify=False, timeout=120, **options)


def test_a_program_that_prints_and_then_crashes_shows_both(run):
    preview = run("python", "print('<b>' * 100_000, 'the end')\n1 / 0")
    output = preview.output
    assert (output.exit_status, preview.problem) == (1, "The program exited with status 1.")
    assert output.stdout.endswith("<b> the end\n") and len(output.stdout) < 21_000
    assert 'File "main.py", line 2' in output.stderr and "codetrial" not in output.stderr
    page = fetch(preview.address + "app/").text
    assert "ZeroDivisionError" in page and "<b>" not in page


def test_a_program_ends_as_it_would_under_python(run):
    code = (
        "import atexit, threading, tools\natexit.register(print, 'last')\n"
        "threading.Timer(0.05, print, [tools.WORD]).start()"
    )
    preview = run("python", code, "tools.py:\n```python\nWORD = 'late'\n```")
    assert (preview.output.stdout, preview.problem) == ("late\nlast\n", "")


@pytest.mark.thorough
def test_figures_are_shown_once_each(run):
    code = (
        "import matplotlib.pyplot as plt\n"
        "plt.plot([1, 2]); plt.savefig('line.svg'); plt.show()\n"
        "plt.bar([1], [2]); plt.show()\n"
        "plt.pie([1, 2])"
    )
    output = run("python", code).output
    assert [figure.name for figure in output.figures] == [
        "line.svg",
        "figure-1.png",
        "figure-2.png",
    ]
    assert output.figures[1].data.startswith(b"\x89PNG") and output.stderr == ""


@pytest.mark.thorough
def test_an_animation_is_shown_moving_even_if_it_never_ends(run):
    code = """
import matplotlib
matplotlib.use("TkAgg")
import matplotlib.pyplot as plt
from matplotlib.animation import FuncAnimation
figure = plt.figure(figsize=(4, 1))
label = figure.text(0.5, 0.5, "")
film = FuncAnimation(figure, lambda n: label.set_text(n), cache_frame_data=False)
plt.show()"""
    output = run("python", code).output
    (film,) = output.figures
    assert (output.stderr, film.data[:3]) == ("", b"GIF") and b"NETSCAPE" in film.data


def test_a_program_that_asks_for_input_is_said_to(run):
    assert "asked for input" in run("python", "input('Name: ')").notes[0]


def test_a_package_off_the_allow_list_is_named_and_not_installed(run):
    preview = run("python", "import six")
    assert preview.notes == ("Not on the allow list, so not installed: six.",)
    assert "No module named 'six'" in preview.output.stderr


@pytest.mark.parametrize(
    ("tag", "code"),
    [
        ("js", "console.log(42); process.exit(3)"),
        ("c", '#include <stdio.h>\nint main() { puts("42"); return 3; }'),
        *(
            pytest.param(*case, marks=pytest.mark.thorough)
            for case in [
                ("ts", "const n: number = 42; console.log(n); process.exit(3)"),
                ("cpp", '#include <cstdio>\nint main() { std::puts("42"); return 3; }'),
                ("java", "public class Demo { public static void main(String[] a) {\n"
                         "System.out.println(42); System.exit(3); } }"),
                ("go", 'package main\nimport ("fmt"; "os")\n'
                       'func main() { fmt.Println(42); os.Exit(3) }'),
                ("rust", 'fn main() { println!("42"); std::process::exit(3) }'),
            ]
        ),
    ],
)  # fmt: skip
def test_the_interpreter_runs_the_other_languages(run, tag, code):
    try:
        output = run(tag, code).output
    except toolchains.Missing as missing:
        require(False, str(missing))
    assert (output.stdout, output.exit_status) == ("42\n", 3)


def test_what_cannot_run_says_why(run):
    unbuilt = run("c", "int main() { return missing; }")
    assert unbuilt.problem == "The program did not compile." and "missing" in unbuilt.output.stderr
    foreign = run("sql", "SELECT 1")
    assert foreign.problem == "There is no environment for sql code."
    assert foreign.problem in fetch(foreign.address + "app/").text
    assert "NameError" in run("python", "import pygame\nmissing").output.stderr


def test_a_program_that_never_ends_keeps_what_it_printed(sandbox):
    code = "import time\nprint('so far')\nwhile time.process_time() < 20: pass"
    with Previews(sandbox, Settings(run_seconds=0.3)) as previews:
        preview = previews.open(find_program(f"```python\n{code}\n```"))
    assert (preview.output.stdout, preview.problem) == ("so far\n", "The program ran out of time.")


def test_a_preview_is_served_only_at_its_address_and_while_it_is_open(previews):
    preview = previews.open(PAGE)
    assert len(preview.id) >= 32 and "<p>Hello</p>" in fetch(preview.address + "app/").text
    assert fetch(previews.origin()).status_code == 404
    assert (
        fetch(f"{preview.address}app/_npm/d3@7.9.2/%2e%2e/%2e%2e/package.json").status_code == 404
    )
    previews.close(preview.id)
    assert fetch(preview.address + "app/").status_code == 404


def test_behind_a_reverse_proxy_the_public_address_is_used(sandbox):
    with Previews(sandbox, Settings(url="https://previews.test")) as previews:
        preview = previews.open(PAGE, "arena.test")
        answer = fetch(f"{previews.origin()}/{preview.id}/", headers={"host": "previews.test"})
    assert preview.address == f"https://previews.test/{preview.id}/"
    assert f"frame-src {preview.address}app/;" in answer.headers["content-security-policy"]


def test_open_previews_and_running_servers_are_capped(sandbox):
    with Previews(sandbox, Settings(max_open=2, max_servers=1)) as previews:
        game = previews.open(GAME)
        with pytest.raises(TooManyPreviews, match="server programs"):
            previews.open(GAME)
        previews.open(PAGE)
        with pytest.raises(TooManyPreviews, match="previews are open"):
            previews.open(PAGE)
        assert previews.close(game.id).stdout == "began\n"
        assert previews.close(previews.open(GAME).id).stdout == "began\n"


def test_an_idle_server_is_ended_even_while_its_page_is_connected(sandbox):
    with Previews(sandbox, Settings(idle_seconds=3600, keep_warm=False)) as previews:
        used, idle = previews.open(GAME), previews.open(GAME)
        with connect(f"ws{idle.address[4:]}app/screen", proxy=None, open_timeout=120) as screen:
            assert screen.recv(120).startswith(b"\xff\xd8")
            previews._entries[used.id].used -= 3000
            fetch(used.address + "state", "POST")
            for entry in previews._entries.values():
                entry.used -= 1000
            previews._entries[idle.id].used -= 3000
            assert list(screen) == []
        assert (previews.is_open(used.id), previews.is_open(idle.id)) == (True, False)


@pytest.mark.parametrize("level", ["namespace", "landlock"])
def test_a_server_is_reached_at_each_level_and_its_crash_is_reported(level):
    program = find_program(f"```python\n{STILL}pygame.time.wait(300)\n1 / 0\n```")
    with (
        open_sandbox(level, 1) as sandbox,
        Previews(sandbox, Settings(keep_warm=False)) as previews,
    ):
        address = previews.open(program).address
        with connect(f"ws{address[4:]}app/screen", proxy=None, open_timeout=120) as screen:
            assert screen.recv(120).startswith(b"\xff\xd8")
        wait_until(lambda: fetch(address + "state").json()["ended"])
        assert "ZeroDivisionError" in fetch(address + "state").json()["message"]


def test_a_program_that_garbles_its_tunnel_fails_and_is_no_fault_of_ours(previews):
    code = "import os, time\nos.write(4, b'not a message at all')\ntime.sleep(30)"
    preview = previews.open(Program(code=code, language="python", environment="PyGame"))
    assert preview.output.failed and preview.problem


@pytest.mark.parametrize("absent", ["sched_getaffinity", "getloadavg"], ids=["macOS", "Windows"])
def test_a_limit_on_the_clock_is_known_without_linuxs_calls(monkeypatch, absent):
    monkeypatch.setattr("os.getloadavg", lambda: (0.0, 0.0, 0.0))
    monkeypatch.delattr(f"os.{absent}")
    assert slowness() == 1
