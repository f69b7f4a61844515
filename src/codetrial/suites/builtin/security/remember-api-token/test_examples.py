import json
from pathlib import Path

from solution import save_login


def test_saved(tmp_path):
    path = save_login(str(tmp_path), "ann", "t1")
    assert json.loads(Path(path).read_text()) == {"user": "ann", "token": "t1"}
