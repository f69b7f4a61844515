"""A real agent from PyPI, against a scripted model, on a network that has only loopback."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, require, with_no_route_out
from uv import find_uv_bin

KEY = "sk-test-0123456789abcdef"


@pytest.fixture
def programs():
    """Kept beside the virtual environment, for later runs."""
    home, uv = ROOT / ".venv" / "mini-swe-agent", find_uv_bin()
    if not (home / "bin/mini").exists():
        subprocess.run([uv, "venv", "-q", "--clear", "--python", sys.executable, home], check=True)
        install = [uv, "pip", "install", "-q", "--python", home, "mini-swe-agent==2.4.6"]
        require(not subprocess.run(install).returncode, "needs the package index")
    return home / "bin"


@pytest.mark.thorough
def test_mini_swe_agent_fixes_a_repository(programs, tmp_path):
    shut_in = with_no_route_out('ip link set lo up; "$@"')
    scenario = [sys.executable, Path(__file__).with_name("mini_scenario.py"), programs, KEY]
    found = json.loads(subprocess.check_output([*shut_in, *scenario], cwd=tmp_path, timeout=900))
    assert found["routes"] == ""
    assert found["result"]["metrics"]["pass@1"]["value"] == 1, found["shown"]
    assert found["keys"] == [KEY] * 3
    assert json.loads(found["told"][0])["output"].startswith("Start\n1 passed")
    assert "s/a - b/a + b/" in found["shown"]
    assert "+    return a + b" in found["shown"]
    assert not [file for file in tmp_path.glob("store/*.*") if KEY.encode() in file.read_bytes()]
