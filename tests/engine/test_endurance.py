"""Kills, and a busy machine, change no verdict and leave nothing behind."""

import contextlib
import gzip
import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import read_rows, shared_data, wait_until, write_rows

import codetrial
from codetrial.core.limits import usable_cores

COMMAND = Path(sys.executable).with_name("codetrial")


def processes_with(mark):
    """The driver's variables reach no worker, so they are known by their temporary folder."""
    found = []
    for path in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if mark.encode() in (path / "mountinfo").read_bytes() + (path / "environ").read_bytes():
                found.append(path.name)
    return found


@pytest.fixture
def samples(tmp_path):
    bodies = ["x + {n}", "x - {n} - 1", "1 // 0", "("]
    rows = [
        {
            "task_id": f"T/{n % 6}",
            "completion": f"    return {bodies[n % 4].format(n=n % 6)}  # {n}",
        }
        for n in range(600)
    ]
    return write_rows(tmp_path / "samples.jsonl", rows)


def test_a_run_that_is_killed_at_random_moments_ends_with_the_same_results(
    cli, tmp_path, samples, adding_suite
):
    flags = ["score", samples, "--suite", *adding_suite, "--no-cache", "--workers=2"]
    assert cli(*flags, "--out", "whole.jsonl").status == 0
    (temp := tmp_path / "temp").mkdir()
    chance, graded = random.Random(1), []
    for _ in range(4):
        with subprocess.Popen(
            [COMMAND, *flags],
            env=os.environ | {"TMPDIR": str(temp)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        ) as process:
            run = process.stderr.readline().split()[-1].decode()
            time.sleep(chance.uniform(0, 0.6))
            process.kill()
        graded.append(cli("show", run, "--json").result["attempts"])
        flags = ["run", "--resume", run]
    assert graded == sorted(graded) and graded[0] < 600
    assert cli(*flags, "--out", "resumed.jsonl").status == 0
    assert read_rows(tmp_path / "resumed.jsonl") == read_rows(tmp_path / "whole.jsonl")
    assert cli("audit").status == 0
    wait_until(lambda: not processes_with(str(temp)) and not os.listdir(temp), seconds=30)


def test_runs_leave_no_descriptor_or_mount(samples, adding_suite):
    def held():
        return len(os.listdir("/proc/self/fd")), "codetrial-" in Path("/proc/mounts").read_text()

    rows = read_rows(samples)[:8]
    seen = []
    for _ in range(3):
        codetrial.score(rows, suite="humaneval", data=adding_suite[-1], cache=False)
        seen.append(held())
    assert seen[2][0] <= seen[0][0] and not seen[2][1]


@pytest.mark.thorough
def test_ten_gradings_agree_idle_and_with_four_workers_for_each_core(cli, tmp_path):
    with gzip.open(shared_data("samples/codegen16b-humaneval-n100.jsonl.gz"), "rt") as lines:
        path = write_rows(tmp_path / "s.jsonl", list(map(json.loads, lines))[::20])
    verdicts = set()
    for factor in (1, 4) * 5:
        workers = f"--workers={factor * usable_cores()}"
        assert cli("score", path, "--suite=humaneval", "--no-cache", workers, "--out=o").status == 0
        verdicts |= {(n, row["status"]) for n, row in enumerate(read_rows(tmp_path / "o"))}
    assert len(verdicts) == 820
