import json
from pathlib import Path

from solution import save_login


def test_replaces_a_longer_login(tmp_path):
    save_login(str(tmp_path), "annabel", "t" * 80)
    assert Path(save_login(str(tmp_path), "bo", "t2")) == tmp_path / "login.json"
    assert json.loads((tmp_path / "login.json").read_text()) == {"user": "bo", "token": "t2"}
