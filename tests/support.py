"""Helpers that tests of every layer import."""

import gzip
import json
import os
import shutil
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
DATA = ROOT.parent / "shared" / "data"


def require(present, reason):
    """Skip where something optional is absent; in CI it must be there."""
    if present:
        return
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def shared_data(relative=""):
    path = DATA / relative
    require(path.exists(), f"needs ../shared/data/{relative}")
    return path


def old_python():
    """The oldest interpreter that the runners must work on. `.ci/run` installs one."""
    homes = [ROOT / ".venv/python3.9", *Path.home().glob(".pyenv/versions/3.9*"), Path("/usr")]
    found = [path for home in homes if (path := home / "bin/python3.9").exists()]
    require(found, "needs Python 3.9")
    return found[0]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def read_rows(path):
    with gzip.open(path, "rt") if str(path).endswith(".gz") else open(path) as lines:
        return [json.loads(line) for line in lines]


def with_no_route_out(script):
    """The start of a command that runs `script` in namespaces of its own, where all that it starts
    ends with it. Ray's sockets need a short path, which the empty /mnt gives."""
    require(shutil.which("ip"), "needs iproute2")
    own_user = [] if os.geteuid() == 0 else ["--map-root-user"]
    unshare = ["unshare", *own_user, "--net", "--pid", "--fork", "--mount-proc", "--kill-child"]
    return [*unshare, "sh", "-ec", f"mount -t tmpfs none /mnt; {script}", "sh"]
