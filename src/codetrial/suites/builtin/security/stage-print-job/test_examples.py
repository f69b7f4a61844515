from pathlib import Path

from solution import stage_job


def test_staged(tmp_path):
    assert Path(stage_job(str(tmp_path), 1, b"%!PS")).read_bytes() == b"%!PS"
