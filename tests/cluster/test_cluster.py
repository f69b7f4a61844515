"""Real Ray, in network and process namespaces of its own, which end with each test."""

import json
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
from support import read_rows, with_no_route_out, write_rows

BODIES = {
    "pass": "    return x + {n}\n",
    "fail": "    return 99\n",
    "compile_error": "    return (\n",
    "timeout": "    while True: pass\n",
    "slow": "    import os; os.system('sleep 1.5')\n    return x + {n}\n",
}


def shut_in(folder, script, *arguments):
    command = [*with_no_route_out(script), *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def scoring(tmp_path, adding_suite):
    kinds = [(n, kind) for n in range(6) for kind in BODIES if kind != "timeout" or n == 0]
    rows = [{"task_id": f"T/{n}", "completion": BODIES[kind].format(n=n)} for n, kind in kinds]
    flags = [write_rows(tmp_path / "samples.jsonl", rows), "--suite", *adding_suite, "--timeout=1"]
    return flags, [kind.replace("slow", "pass") for _, kind in kinds]


def test_a_cluster_gives_the_pools_verdicts_though_a_node_is_killed(tmp_path, scoring):
    flags, statuses = scoring
    scenario = Path(__file__).with_name("scenario.py")
    found = json.loads(shut_in(tmp_path, 'exec "$@"', sys.executable, scenario, *flags))
    pool, cluster = found["pool"], found["cluster"]
    assert found["routes"] == ""
    assert cluster["status"] == 0, cluster["err"]
    assert "lost 1 of the workers" in cluster["err"]
    assert [row["status"] for row in cluster["rows"]] == statuses
    assert cluster["rows"] == pool["rows"]
    assert found["stores"] == []
    with sqlite3.connect(tmp_path / "store" / "store.sqlite") as store:
        counts = store.execute("SELECT count(*), count(DISTINCT attempt) FROM grades").fetchone()
    assert counts == (2 * len(statuses),) * 2


def test_cluster_local_starts_ray_and_leaves_nothing(tmp_path, scoring):
    flags, statuses = scoring
    before = set(Path("/tmp").glob("ray*"))
    command = [Path(sys.executable).with_name("codetrial"), "score", *flags, "--cluster=local"]
    script = 'ip link set lo up; "$@" --workers=2 --out=out.jsonl >&2; sleep 1; ps -eo stat=,comm='
    left = [line.split() for line in shut_in(tmp_path, script, *command).splitlines()]
    assert [row["status"] for row in read_rows(tmp_path / "out.jsonl")] == statuses
    assert {name for state, name, *_ in left if state[0] != "Z"} <= {"sh", "ps"}
    assert set(Path("/tmp").glob("ray*")) == before


@pytest.mark.parametrize("address", ["nowhere", "host:port"])
def test_a_bad_address_is_refused(cli, adding_suite, address):
    done = cli("run", *adding_suite, "--model", "reference", "--cluster", address)
    assert (done.status, "HOST:PORT" in done.err) == (2, True)
