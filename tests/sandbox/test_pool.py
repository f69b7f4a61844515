import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from msgspec.structs import replace
from support import old_python, wait_until

from codetrial.core.checks import Script
from codetrial.core.errors import SandboxError
from codetrial.core.limits import Limits
from codetrial.graders.checking import Trial
from codetrial.graders.proof import open_sandbox, prove
from codetrial.languages.python import programs, warmth
from codetrial.sandbox import launching, levels
from codetrial.sandbox.jobs import Job, command
from codetrial.sandbox.pool import Pool

CHECK = Script(source="assert double(2) == 4", takes=("double",))
ANSWER = {"solution.py": "def double(n): return 2 * n"}


def trial(pool):
    return Trial(sandbox=pool, tree=ANSWER, main_file="solution.py", limits=Limits())


def test_the_next_level_is_chosen_where_the_best_fails():
    def refuse_namespaces(pool):
        if pool.level == "namespace":
            raise SandboxError("not permitted")
        prove(pool)

    with levels.open_pool(None, lambda _: programs.view(), 1, refuse_namespaces) as pool:
        assert pool.level == "landlock"


def test_where_no_level_works_the_reasons_and_fixes_are_given():
    view = programs.view()
    without_python = replace(view, readable=("/usr/bin",), packages=())
    with pytest.raises(SandboxError) as caught:
        levels.open_pool(None, lambda _: without_python, 1, prove)
    for level in levels.AUTOMATIC:
        assert f"{level}: " in str(caught.value)
        assert levels.FIXES[level] in str(caught.value)


def test_a_worker_that_dies_is_replaced_and_costs_no_verdict(monkeypatch):
    started = []
    start = subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1]
    )
    with open_sandbox(workers=1) as pool:
        started[-1].kill()
        assert trial(pool).run(CHECK).status == "pass"


def test_a_closed_sandbox_gives_an_error_and_no_failure():
    with open_sandbox(workers=1) as pool:
        pass
    assert trial(pool).run(CHECK).status == "error"


@pytest.mark.parametrize("level", ["namespace", "landlock", "none"])
def test_a_killed_driver_leaves_no_process_or_folder(level, public_folder):
    temp = public_folder / f"temp-{level}"
    temp.mkdir()
    temp.chmod(0o777)
    mark = f"30.{os.getpid()}{time.monotonic_ns()}"
    driver = f"""
from codetrial.core.limits import Limits
from codetrial.graders.proof import open_sandbox
from codetrial.sandbox.jobs import Job, command
open_sandbox({level!r}, 1).run(Job(candidate=command(["sleep", {mark!r}], Limits())))
"""

    def sleeping():
        return (
            subprocess.run(["pgrep", "-f", f"^sleep {mark}"], capture_output=True).returncode == 0
        )

    with subprocess.Popen(
        [sys.executable, "-c", driver], env=os.environ | {"TMPDIR": str(temp)}
    ) as process:
        wait_until(sleeping)
        assert os.listdir(temp)
        process.send_signal(signal.SIGKILL)
    wait_until(lambda: not sleeping() and not os.listdir(temp), seconds=20)


def test_the_runners_work_on_python_3_9():
    python = Path(old_python()).resolve()
    view = programs.view()
    readable = (*view.readable, str(python), str(python.parents[1] / "lib"))
    with Pool(
        "namespace", replace(view, python=str(python), readable=readable, packages=()), 1
    ) as pool:
        version = command([str(python), "--version"], Limits())
        assert pool.run(Job(candidate=version))["candidate"].stdout.startswith(b"Python 3.9")
        assert trial(pool).run(CHECK).status == "pass"


def test_an_examiner_is_used_again_only_while_nothing_has_marked_it():
    def examine(pool, source, helpers=""):
        return trial(pool).run(replace(CHECK, source=source, helpers=helpers))

    with open_sandbox(workers=1) as pool:
        assert examine(pool, "import math\nmath.pi = 3").status == "pass"
        assert examine(pool, "import math\nassert math.pi > 3").status == "pass"
        assert examine(pool, "kept = 1").status == "pass"
        assert "NameError" in examine(pool, "kept").detail
        assert examine(pool, "import sys\nsys.setrecursionlimit(99)").status == "pass"
        assert examine(pool, "import sys\nassert sys.getrecursionlimit() > 99").status == "pass"


def test_an_examiner_that_stays_is_charged_for_each_job_alone():
    slow = replace(CHECK, source="sum(range(3_000_000))")
    with open_sandbox(workers=1) as pool:
        job = programs.script_job(slow, ANSWER, "solution.py", Limits())
        seconds = [pool.run(job)["examiner"].cpu_seconds for _ in range(12)]
    assert 0 < seconds[-1] < sum(seconds[:-1]) / 3


@pytest.mark.parametrize("level", ["namespace", "landlock"])
def test_the_signals_that_a_driver_ignores_work_in_its_sandbox(level, adding_suite):
    source = f"""
import signal, codetrial
for number in signal.SIGCHLD, signal.SIGALRM:
    signal.signal(number, signal.SIG_IGN)
code = "import signal\\nsignal.raise_signal(signal.SIGALRM)\\ndef add_1(x): return x + 1"
with codetrial.Rewarder("humaneval", data={str(adding_suite[-1])!r}, sandbox={level!r}) as rewarder:
    print(rewarder.grade([(1, code)])[0].status)
"""
    assert subprocess.check_output([sys.executable, "-c", source], timeout=60) == b"crash\n"


def test_workers_that_were_started_ahead_are_used_or_ended():
    with launching.head_start(warmth.RUNTIMES, warmth.PRELOAD):
        ahead = [each.process for each in launching._waiting]
        with open_sandbox("namespace", 1):
            assert len(launching._waiting) == len(ahead) - 1
    assert all(process.returncode is not None for process in ahead)
